package fw

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
)

// Modifier is a plan modifier for an attribute of any type.
type Modifier struct {
	description string
	// onCreate and onUpdate are the plans in which it runs.
	onCreate, onUpdate bool
	// emptyForNull has a refresh store an empty value in place of null, since a plan may not keep null where an empty value is configured.
	emptyForNull bool
	run          func(ctx context.Context, c *change)
}

// change is one attribute in a plan.
type change struct {
	path                    path.Path
	config, prior, proposed attr.Value
	wholeConfig             tfsdk.Config
	wholeState              tfsdk.State
	private                 Private
	replace                 *bool
	diags                   *diag.Diagnostics
}

// keep plans no change, if Terraform allows that.
func (c *change) keep() {
	if mayKeep(c.config, c.prior) {
		c.proposed = c.prior
	}
}

func modify[T attr.Value](ctx context.Context, m Modifier, c change, planned *T) {
	if creating := c.wholeState.Raw.IsNull(); creating && m.onCreate || !creating && m.onUpdate {
		c.proposed = *planned
		m.run(ctx, &c)
		*planned, _ = c.proposed.(T)
	}
}

// Description implements planmodifier.Describer.
func (m Modifier) Description(context.Context) string { return m.description }

// MarkdownDescription implements planmodifier.Describer.
func (m Modifier) MarkdownDescription(context.Context) string { return m.description }

// PlanModifyString implements planmodifier.String.
func (m Modifier) PlanModifyString(ctx context.Context, q planmodifier.StringRequest, r *planmodifier.StringResponse) {
	modify(ctx, m, change{q.Path, q.ConfigValue, q.StateValue, nil, q.Config, q.State, q.Private, &r.RequiresReplace, &r.Diagnostics}, &r.PlanValue)
}

// PlanModifyBool implements planmodifier.Bool.
func (m Modifier) PlanModifyBool(ctx context.Context, q planmodifier.BoolRequest, r *planmodifier.BoolResponse) {
	modify(ctx, m, change{q.Path, q.ConfigValue, q.StateValue, nil, q.Config, q.State, q.Private, &r.RequiresReplace, &r.Diagnostics}, &r.PlanValue)
}

// PlanModifyInt64 implements planmodifier.Int64.
func (m Modifier) PlanModifyInt64(ctx context.Context, q planmodifier.Int64Request, r *planmodifier.Int64Response) {
	modify(ctx, m, change{q.Path, q.ConfigValue, q.StateValue, nil, q.Config, q.State, q.Private, &r.RequiresReplace, &r.Diagnostics}, &r.PlanValue)
}

// PlanModifyFloat64 implements planmodifier.Float64.
func (m Modifier) PlanModifyFloat64(ctx context.Context, q planmodifier.Float64Request, r *planmodifier.Float64Response) {
	modify(ctx, m, change{q.Path, q.ConfigValue, q.StateValue, nil, q.Config, q.State, q.Private, &r.RequiresReplace, &r.Diagnostics}, &r.PlanValue)
}

// PlanModifyList implements planmodifier.List.
func (m Modifier) PlanModifyList(ctx context.Context, q planmodifier.ListRequest, r *planmodifier.ListResponse) {
	modify(ctx, m, change{q.Path, q.ConfigValue, q.StateValue, nil, q.Config, q.State, q.Private, &r.RequiresReplace, &r.Diagnostics}, &r.PlanValue)
}

// PlanModifyMap implements planmodifier.Map.
func (m Modifier) PlanModifyMap(ctx context.Context, q planmodifier.MapRequest, r *planmodifier.MapResponse) {
	modify(ctx, m, change{q.Path, q.ConfigValue, q.StateValue, nil, q.Config, q.State, q.Private, &r.RequiresReplace, &r.Diagnostics}, &r.PlanValue)
}
