package resource

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
)

// served returns a type as Terraform's calls use it. A run uses few of the types, so each is prepared on first use.
type served func() lifecycle.Type

func newResource(t lifecycle.Type, of served) *schema.Resource {
	// The SDK must set no deadline for a whole operation, since each wait in it gets the whole timeout.
	r := &schema.Resource{
		Description: t.Description, DeprecationMessage: t.Deprecated, SchemaVersion: t.SchemaVersion,
		CreateWithoutTimeout: of.operation(lifecycle.OpCreate),
		ReadWithoutTimeout:   of.operation(lifecycle.OpRead),
		DeleteWithoutTimeout: of.operation(lifecycle.OpDelete),
	}
	for _, f := range t.Fields {
		if f.Settable() && !f.ForceNew {
			r.UpdateWithoutTimeout = of.operation(lifecycle.OpUpdate)
			break
		}
	}
	if d := t.Timeouts; d != (lifecycle.Timeouts{}) {
		r.Timeouts = &schema.ResourceTimeout{Create: &d.Create, Update: &d.Update, Delete: &d.Delete}
	}
	if t.Import != nil {
		r.Importer = &schema.ResourceImporter{StateContext: of.importState}
	}
	for version := range t.SchemaVersion {
		r.StateUpgraders = append(r.StateUpgraders, upgrader(version, t.Upgraders[version]))
	}
	r.SchemaFunc = sync.OnceValue(func() map[string]*schema.Schema {
		attributes := withID(t.Fields)
		for i := range r.StateUpgraders {
			// The SDK needs this type only for the flat states of Terraform 0.11, and asks for the schema before that.
			r.StateUpgraders[i].Type = (&schema.Resource{Schema: attributes, Timeouts: r.Timeouts}).CoreConfigSchema().
				ImpliedType()
		}
		return attributes
	})
	return r
}

func newDataSource(t lifecycle.Type, of served) *schema.Resource {
	return &schema.Resource{
		Description: t.Description, DeprecationMessage: t.Deprecated,
		SchemaFunc:         sync.OnceValue(func() map[string]*schema.Schema { return withID(t.Fields) }),
		ReadWithoutTimeout: of.operation(lifecycle.OpLookup),
	}
}

func upgrader(version int, upgrade func(mapping.Values) error) schema.StateUpgrader {
	return schema.StateUpgrader{
		Version: version,
		Upgrade: func(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
			if upgrade == nil {
				return state, nil
			}
			return state, upgrade(state)
		},
	}
}

func (of served) operation(op lifecycle.Op) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(ctx context.Context, data *schema.ResourceData, meta any) (diags diag.Diagnostics) {
		var err error
		raw := func(value cty.Value) mapping.Raw {
			if value == cty.NilVal || value.IsNull() {
				return nil
			}
			packed, packErr := msgpack.Marshal(value, value.Type())
			unpacked, unpackErr := mapping.Unpack(packed)
			err = errors.Join(err, packErr, unpackErr)
			return unpacked
		}
		req := lifecycle.Request{
			Op: op, Prior: raw(data.GetRawState()), Config: raw(data.GetRawConfig()), Plan: raw(data.GetRawPlan()),
		}
		if err != nil {
			return diag.FromErr(err)
		}
		clients, _ := meta.(*shared.Clients)
		result := of().Run(ctx, clients, req)
		// Without Partial, the SDK would store the plan of a failed update, and the next plan would be empty.
		data.Partial(op == lifecycle.OpUpdate && result.Problems.Failed() && result.Values == nil)
		for _, p := range result.Problems {
			d := diag.Diagnostic{Severity: diag.Error, Summary: p.Summary, Detail: p.Detail}
			if p.Warning {
				d.Severity = diag.Warning
			}
			diags = append(diags, d)
		}
		return append(diags, diag.FromErr(store(data, result.ID, result.Values))...)
	}
}

func store(data *schema.ResourceData, id string, values mapping.Values) error {
	data.SetId(id)
	for name, value := range values {
		if err := data.Set(name, value); err != nil {
			return fmt.Errorf("storing %s: %w", name, err)
		}
	}
	return nil
}

func (of served) importState(ctx context.Context, data *schema.ResourceData, _ any) ([]*schema.ResourceData, error) {
	id, values, err := of().Adopt(ctx, data.Id())
	if err != nil {
		return nil, err
	}
	return []*schema.ResourceData{data}, store(data, id, values)
}
