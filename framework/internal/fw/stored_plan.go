package fw

import (
	"context"
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/wire"
)

// ModifyPlan implements resource.ResourceWithModifyPlan. It plans no change where the configuration only spells
// a value in another way, as far as Terraform lets a framework resource. A value that one of the schema's own
// plan modifiers has chosen stands.
func (s *Stored[M]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	diags := &resp.Diagnostics
	d := s.served(ctx, req.State, diags)
	prior, config := d.unpack(req.State.Raw, diags), d.unpack(req.Config.Raw, diags)
	if diags.HasError() {
		return
	}
	var proposed mapping.Raw
	var chosen []choice
	if !req.Plan.Raw.IsNull() {
		proposed = d.Propose(prior, config, true)
		if hasPlanModifier(d.Fields) {
			chosen = d.choices(ctx, req, prior, proposed, d.unpack(req.Plan.Raw, diags))
		}
	}
	var replacing []string
	differ := func(settled mapping.Raw) (mapping.Raw, bool, error) {
		plan := d.withChoices(prior, settled, chosen)
		if d.isPort {
			d.Fields.KeepForEmptyText(prior, plan)
		}
		if prior != nil {
			replacing = d.Fields.Replacing(d.Fields.Values(prior), d.Fields.Values(plan))
		}
		return plan, len(replacing) > 0, nil
	}
	planned := d.PlanChange(ctx, s.Clients, lifecycle.Request{Prior: prior, Config: config, Plan: proposed}, differ)
	diags.Append(diagnostics(planned.Problems)...)
	if planned.State == nil {
		return
	}
	// A modifier's choice stands even where Terraform will refuse it, so that its author hears of the mistake.
	fallback := d.withChoices(prior, proposed, chosen)
	for name, f := range d.Fields {
		if !d.allows(f, name, config[name], prior[name], planned.State[name]) {
			planned.State[name] = fallback[name]
		}
	}
	for _, name := range append(replacing, planned.Replacing...) {
		resp.RequiresReplace.Append(path.Root(name))
	}
	resp.Plan = tfsdk.Plan(d.pack(planned.State, diags))
}

// allows is Terraform's rule for a framework plan: an argument is as it is configured, or as it was.
func (d described) allows(f mapping.Field, dotted string, config, prior, planned any) bool {
	if attribute := d.attributes[dotted]; attribute != nil || config == (mapping.Unknown{}) {
		switch {
		case config == nil:
			return planned == nil || attribute.IsComputed()
		case f.WriteOnly && planned == nil:
			return true
		}
		return reflect.DeepEqual(planned, config) || prior != nil && reflect.DeepEqual(planned, prior)
	}
	configs := wire.AsList(config)
	if planned == (mapping.Unknown{}) || len(wire.AsList(planned)) != len(configs) {
		return false
	}
	// Terraform cannot pair the blocks of a set, so it only counts them.
	for i := 0; i < len(configs) && !f.Set; i++ {
		said, was, will := blockAt(config, i), blockAt(prior, i), blockAt(planned, i)
		for name, inner := range f.Fields {
			if !d.allows(inner, dotted+"."+name, said[name], was[name], will[name]) {
				return false
			}
		}
	}
	return true
}

// blockAt returns one of a list of blocks, or nil.
func blockAt(blocks any, i int) mapping.Raw {
	if list := wire.AsList(blocks); i < len(list) {
		return mapping.AsRaw(list[i])
	}
	return nil
}
