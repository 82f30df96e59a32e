package fw

import (
	"context"
	"fmt"
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/wire"
)

// ModifyPlan implements resource.ResourceWithModifyPlan. It plans no change where the configuration only
// says the same in other words, as far as Terraform lets a framework resource.
func (s *Stored[M]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	diags := &resp.Diagnostics
	d, prior, config := s.served(ctx, req.State, diags), unpack(req.State.Raw, diags), unpack(req.Config.Raw, diags)
	if diags.HasError() {
		return
	}
	var proposed mapping.Raw
	if !req.Plan.Raw.IsNull() {
		proposed = d.Propose(prior, config, true)
	}
	var replacing []string
	planned := d.PlanChange(ctx, s.Clients, lifecycle.Request{Prior: prior, Config: config, Plan: proposed}, func(settled mapping.Raw) (mapping.Raw, bool, error) {
		if prior != nil {
			replacing = d.Fields.Replacing(d.Fields.Values(prior), d.Fields.Values(settled))
		}
		return settled.Clone(), len(replacing) > 0, nil
	})
	if diags.Append(diagnostics(planned.Problems)...); planned.State == nil {
		return
	}
	for name, f := range d.Fields {
		if !d.allows(f, name, config[name], prior[name], planned.State[name]) {
			planned.State[name] = proposed[name]
		}
	}
	for _, name := range append(replacing, planned.Replacing...) {
		resp.RequiresReplace.Append(path.Root(name))
	}
	resp.Plan = tfsdk.Plan(d.pack(planned.State, diags))
}

// allows is Terraform's rule for a framework plan: an argument is as it is configured, or as it was.
func (d described) allows(f mapping.Field, dotted string, config, prior, planned any) bool {
	if f.Kind != mapping.KindBlock || !f.Settable() || config == (mapping.Unknown{}) {
		return reflect.DeepEqual(planned, config) || config == nil && d.computed[dotted] || f.WriteOnly && planned == nil ||
			config != nil && prior != nil && reflect.DeepEqual(planned, prior)
	}
	all := mapping.Raw{"config": config, "prior": prior, "planned": planned}
	if planned == (mapping.Unknown{}) || len(wire.AsList(planned)) != len(wire.AsList(config)) {
		return false
	}
	for i := range wire.AsList(config) {
		for name, inner := range f.Fields {
			at := fmt.Sprint(".", i, ".", name)
			if !d.allows(inner, dotted+"."+name, all.Get("config"+at), all.Get("prior"+at), all.Get("planned"+at)) {
				return false
			}
		}
	}
	return true
}
