package fw

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// ModifyPlan implements resource.ResourceWithModifyPlan. It decides what needs
// the whole plan, after the attributes' own modifiers have run.
func (s *Stored[M]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.State.Raw.IsNull() || req.Plan.Raw.IsNull() {
		return
	}
	diags := &resp.Diagnostics
	config, state, plan := take(ctx, tfsdk.State(req.Config), diags), take(ctx, req.State, diags), take(ctx, tfsdk.State(resp.Plan), diags)
	if diags.HasError() {
		return
	}
	keep := func(name string) {
		if mayKeep(config.values[name], state.values[name]) {
			plan.values[name] = state.values[name]
		}
	}
	for _, name := range s.AnyOrder {
		if (Equality{AnyOrder: true}).holds(plain(plan.values[name]), plain(state.values[name])) {
			keep(name)
		}
	}
	for _, name := range s.Volatile {
		keep(name)
	}
	if plan.asksNothingOf(ctx, state) {
		for name := range plan.values {
			if name != "timeouts" {
				keep(name)
			}
		}
	} else {
		for _, name := range s.Volatile {
			plan.values[name] = build(ctx, state.values[name].Type(ctx), tftypes.UnknownValue)
		}
	}
	diags.Append(resp.Plan.Set(ctx, plan.object())...)
}
