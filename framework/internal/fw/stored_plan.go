package fw

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rancher2/internal/mapping/applied"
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
	changed := s.changes(ctx, state, plan)
	// Each attribute is decided alone: Terraform plans again at apply, when others may have become known, and wants the same answer.
	for name, prior := range state.values {
		switch {
		case slices.Contains(s.Volatile, name) && len(changed) > 0:
			plan.values[name] = build(ctx, prior.Type(ctx), tftypes.UnknownValue)
		case !slices.Contains(changed, name) && name != "timeouts" && mayKeep(config.values[name], prior):
			plan.values[name] = prior
		}
	}
	diags.Append(resp.Plan.Set(ctx, plan.object())...)
}

// changes names the attributes in which a plan means something else than a state, so that Rancher must hear of them.
func (s *Stored[M]) changes(ctx context.Context, state, plan snapshot) []string {
	var names []string
	planned := plan.withDefaults(ctx).trimmed(ctx, s.isV3()).values
	for name, prior := range state.withDefaults(ctx).trimmed(ctx, s.isV3()).values {
		equality := Equality{AnyOrder: slices.Contains(s.AnyOrder, name)}
		unchanged := equality.holds(plain(prior), plain(planned[name])) || isKeys(name) && keysAreKept(applied.From(ctx), name, prior, planned[name])
		if name != "timeouts" && !slices.Contains(s.Volatile, name) && !unchanged {
			names = append(names, name)
		}
	}
	return names
}
