package resource

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/shared"
)

// PlanResourceChange settles the proposed state before the SDK diffs it, and then plans what the SDK cannot.
func (s *Server) PlanResourceChange(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	def, ours := s.definition(req.TypeName)
	if !ours {
		return s.GRPCProviderServer.PlanResourceChange(ctx, req)
	}
	r := s.provider.ResourcesMap[req.TypeName]
	values, err := decode(r, req.PriorState, req.Config, req.ProposedNewState)
	if err != nil {
		return nil, err
	}
	prior, config, proposed := values[0], values[1], values[2]
	notes, record := readNotes(req.PriorPrivate), applied.From(ctx)
	if !prior.IsNull() && !proposed.IsNull() {
		settle := func(config, proposed cty.Value) cty.Value {
			return def.keepUnchanged(prior, config, def.Fields.Settle(prior, config, proposed, record), notes)
		}
		if config.IsWhollyKnown() {
			proposed = settle(config, proposed)
		} else {
			// Terraform plans again at apply, and holds that plan to this one. Often nothing turns out to have changed.
			proposed = inCommon(settle(config, proposed), settle(asBefore(config, prior), asBefore(proposed, prior)))
		}
		if req.ProposedNewState, err = encode(proposed); err != nil {
			return nil, err
		}
	}
	ctx, warnings := shared.CollectWarnings(ctx)
	resp, err := s.GRPCProviderServer.PlanResourceChange(ctx, req)
	if err != nil {
		return nil, err
	}
	if !prior.IsNull() {
		resp.PlannedPrivate = writeNotes(resp.PlannedPrivate, notes)
	}
	destroys := !prior.IsNull() && (proposed.IsNull() || len(resp.RequiresReplace) > 0)
	if destroys {
		// A warning that cannot be worked out must not block a destroy.
		if refusal := new(Refusal); errors.As(s.planDestroy(ctx, def, prior), refusal) {
			resp.Diagnostics = append(resp.Diagnostics, &tfprotov5.Diagnostic{
				Severity: tfprotov5.DiagnosticSeverityError, Summary: "Cannot destroy " + def.Name, Detail: shared.Explain(ctx, refusal.Cause),
			})
		}
	}
	if !prior.IsNull() && !proposed.IsNull() && resp.PlannedState != nil {
		if values, err = decode(r, resp.PlannedState); err != nil {
			return nil, err
		}
		planned := def.planUnknown(values[0], proposed)
		if !destroys {
			planned = def.Fields.PlanRemovals(prior, config, planned, record)
			def.warnOfIgnored(ctx, prior, config)
		}
		if resp.PlannedState, err = encode(planned); err != nil {
			return nil, err
		}
	}
	for _, w := range warnings() {
		resp.Diagnostics = append(resp.Diagnostics, &tfprotov5.Diagnostic{Severity: tfprotov5.DiagnosticSeverityWarning, Summary: w.Summary, Detail: w.Detail})
	}
	return resp, nil
}

// keepUnchanged puts the prior value back in the attributes that Unchanged names.
func (def Definition) keepUnchanged(prior, config, proposed cty.Value, notes fields.Values) cty.Value {
	if def.Unchanged == nil || !proposed.IsKnown() {
		return proposed
	}
	for _, path := range def.Unchanged(def.Fields.Values(prior), def.Fields.Values(config), notes) {
		proposed = withPrior(proposed, prior, path)
	}
	return proposed
}

// withPrior takes an attribute's name, or "<block>.0.<name>" for one in a single block that both values have.
func withPrior(proposed, prior cty.Value, path string) cty.Value {
	kept := proposed.AsValueMap()
	name, inner, nested := strings.Cut(path, ".0.")
	if nested {
		kept[name] = cty.ListVal([]cty.Value{withPrior(kept[name].AsValueSlice()[0], prior.GetAttr(name).AsValueSlice()[0], inner)})
	} else {
		kept[name] = prior.GetAttr(name)
	}
	return cty.ObjectVal(kept)
}

func (def Definition) warnOfIgnored(ctx context.Context, prior, config cty.Value) {
	for _, path := range def.Fields.Ignored(def.Fields.Values(prior), def.Fields.Values(config)) {
		shared.Warn(ctx, "Rancher ignores a change to "+path,
			"%s of %s %q can be set only at creation, so no change is planned. Put the old value back, or replace the resource.",
			path, def.Name, prior.GetAttr("id").AsString())
	}
}

// Refusal is the error by which Definition.PlanDestroy fails the plan.
type Refusal struct{ Cause error }

func (r Refusal) Error() string { return r.Cause.Error() }

func (s *Server) planDestroy(ctx context.Context, def Definition, prior cty.Value) error {
	if def.PlanDestroy == nil {
		return nil
	}
	data := s.provider.ResourcesMap[def.Name].Data(nil)
	data.SetId(prior.GetAttr("id").AsString())
	clients, _ := s.provider.Meta().(*shared.Clients)
	values := def.Fields.Values(prior)
	return def.PlanDestroy(ctx, &Call{Op: OpDelete, Clients: clients, Prior: values, Values: values, def: &def, data: data})
}
