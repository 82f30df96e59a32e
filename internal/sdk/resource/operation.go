package resource

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/shared"
)

// patienceWithoutTimeouts bounds the waits of a resource that has no `timeouts` block.
const patienceWithoutTimeouts = 10 * time.Minute

type operationFunc = func(context.Context, *schema.ResourceData, any) diag.Diagnostics

// operation wraps a step in what every one shares: its values, secrets,
// patience and warnings, and what a failure does to the state.
func (def Definition) operation(op Op, custom Step, plain func(*Call, context.Context) error) operationFunc {
	return func(ctx context.Context, data *schema.ResourceData, meta any) diag.Diagnostics {
		def := def.prepared()
		call := def.newCall(op, data, meta)
		call.Notes = notesOf(ctx)
		def.Fields.Inherit(call.Prior, applied.From(ctx))
		if op == OpUpdate {
			def.Fields.MarkRemovals(call.Prior, def.Fields.Values(data.GetRawPlan()), call.Planned, applied.From(ctx))
		}
		ctx = shared.WithSecrets(ctx, slices.Concat(def.Fields.Secrets(call.Prior), def.Fields.Secrets(call.Values), def.Fields.Secrets(call.Planned))...)
		ctx, warnings := shared.CollectWarnings(ctx)
		if op != OpRead && op != OpLookup {
			ctx = shared.WithPatience(ctx, def.patience(op, data))
		}
		if op == OpRead {
			ctx = shared.ForRefresh(ctx, call.Notes.Bool(importedNote))
			delete(call.Notes, importedNote)
		}
		subject := def.Name
		if data.Id() != "" {
			subject += fmt.Sprintf(" %q", data.Id())
		}

		var err error
		if custom != nil {
			err = custom(ctx, call)
		} else {
			err = plain(call, ctx)
		}
		switch {
		case op == OpRead:
			var gone bool
			if gone, err = shared.AfterRefresh(ctx, subject, err); gone {
				data.SetId("")
			}
		case op == OpUpdate && err != nil && !call.saved:
			// Or the SDK would store the plan, and the next one would be empty.
			data.Partial(true)
		case op == OpDelete && errors.Is(err, shared.ErrGone):
			err = nil
		}
		return diagnostics(ctx, warnings(), fmt.Sprintf("Cannot %s %s", op, subject), err)
	}
}

// patience reads the `timeouts` block itself. The SDK's own copy is in the
// private state, which is lost while a framework twin serves the type.
func (def Definition) patience(op Op, data *schema.ResourceData) time.Duration {
	if def.Timeouts == (Timeouts{}) {
		return patienceWithoutTimeouts
	}
	values := data.GetRawPlan()
	if op == OpDelete {
		values = data.GetRawState()
	}
	if block := values.GetAttr("timeouts"); !block.IsNull() && block.IsWhollyKnown() && !block.GetAttr(string(op)).IsNull() {
		if d, err := time.ParseDuration(block.GetAttr(string(op)).AsString()); err == nil {
			return d
		}
	}
	return map[Op]time.Duration{OpCreate: def.Timeouts.Create, OpUpdate: def.Timeouts.Update, OpDelete: def.Timeouts.Delete}[op]
}

func (def Definition) newCall(op Op, data *schema.ResourceData, meta any) *Call {
	clients, _ := meta.(*shared.Clients)
	call := &Call{Op: op, Clients: clients, def: &def, data: data, Values: fields.Values{}}
	switch op {
	case OpLookup:
		call.written = def.Fields.AsWritten(data.GetRawConfig())
		for name, value := range def.Fields.Values(data.GetRawConfig()) {
			if call.Values[name] = value; value == nil {
				call.Values[name] = def.Fields[name].Spec().Default
			}
		}
		return call
	case OpCreate, OpUpdate:
		call.Planned = def.Fields.Planned(data.GetRawPlan(), data.GetRawConfig())
		call.Config = def.Fields.Values(data.GetRawConfig())
		call.written = def.Fields.AsWritten(data.GetRawPlan())
	default:
		call.written = def.Fields.AsWritten(data.GetRawState())
	}
	if op != OpCreate {
		call.Prior = def.Fields.Values(data.GetRawState())
		maps.Copy(call.Values, call.Prior)
	}
	if call.Planned != nil {
		for name, value := range def.Fields.Values(data.GetRawPlan()) {
			if value != (fields.Unknown{}) {
				call.Values[name] = value
			}
		}
	}
	return call
}

func diagnostics(ctx context.Context, warnings []shared.Warning, summary string, err error) diag.Diagnostics {
	var diags diag.Diagnostics
	for _, w := range warnings {
		diags = append(diags, diag.Diagnostic{Severity: diag.Warning, Summary: w.Summary, Detail: w.Detail})
	}
	if err != nil {
		diags = append(diags, diag.Diagnostic{Severity: diag.Error, Summary: summary, Detail: shared.Explain(ctx, err)})
	}
	return diags
}

// importState makes no request: Terraform reads the object next.
func (def Definition) importState(_ context.Context, data *schema.ResourceData, _ any) ([]*schema.ResourceData, error) {
	def = def.prepared()
	importID := strings.TrimSpace(data.Id())
	id, known, ok := importID, fields.Values{}, importID != ""
	if def.Import.Parse != nil {
		id, known, ok = def.Import.Parse(importID)
	}
	if !ok {
		// The id is not quoted: a token's holds its secret.
		return nil, fmt.Errorf("that is not an import id of %s: the form is %s", def.Name, def.Import.Form)
	}
	values := def.Fields.Blank()
	maps.Copy(values, known)
	call := &Call{def: &def, data: data}
	return []*schema.ResourceData{data}, call.Save(id, values)
}
