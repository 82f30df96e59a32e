package identity

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
)

type globalRoleBindingResource struct {
	fw.Stored[globalRoleBindingModel]
}

// NewGlobalRoleBinding returns rancher2_global_role_binding.
func NewGlobalRoleBinding() resource.Resource {
	return &globalRoleBindingResource{fw.Stored[globalRoleBindingModel]{
		Type:      "rancher2_global_role_binding",
		Behaviour: behaviour.GlobalRoleBinding(),
		Timeouts:  lifecycle.Minutes(5),
	}}
}

func (*globalRoleBindingResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "Grants a global role to a user or a group.",
		Attributes: fw.WithPortedMetadata(map[string]schema.Attribute{
			"global_role_id": schema.StringAttribute{
				Description:   "Role to grant, such as `user-base`. Changing it replaces the resource.",
				Required:      true,
				Validators:    []validator.String{fw.Check(check.ID)},
				PlanModifiers: []planmodifier.String{fw.ForceNew()},
			},
			"group_principal_id": schema.StringAttribute{
				Description: "Group that gets the role, in place of a user. When omitted, the current " +
					"value is kept. Changing it replaces the resource.",
				Optional:      true,
				Computed:      true,
				Validators:    []validator.String{fw.Check(check.PrincipalID)},
				PlanModifiers: []planmodifier.String{fw.ForceNew()},
			},
			"name": schema.StringAttribute{
				Description: "Name of the binding. When omitted, Rancher makes one up. Changing it " +
					"replaces the resource.",
				Optional:      true,
				Computed:      true,
				Validators:    []validator.String{fw.Check(check.DNSLabel)},
				PlanModifiers: []planmodifier.String{fw.ForceNew()},
			},
			"user_id": schema.StringAttribute{
				Description: "User who gets the role. When omitted, the current value is kept. " +
					"Changing it replaces the resource.",
				Optional:      true,
				Computed:      true,
				Validators:    []validator.String{fw.Check(check.ID)},
				PlanModifiers: []planmodifier.String{fw.ForceNew()},
			},
			"user_principal_id": schema.StringAttribute{
				Description: "Principal of the user who gets the role, in place of `user_id`. When " +
					"omitted, the current value is kept. Changing it replaces the resource.",
				Optional:      true,
				Computed:      true,
				Validators:    []validator.String{fw.Check(check.PrincipalID)},
				PlanModifiers: []planmodifier.String{fw.ForceNew()},
			},
		}),
		Blocks: map[string]schema.Block{
			"timeouts": timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true, Delete: true}),
		},
	}
}

type globalRoleBindingModel struct {
	fw.Metadata
	Timeouts         timeouts.Value `tfsdk:"timeouts"`
	GlobalRoleID     types.String   `tfsdk:"global_role_id"`
	GroupPrincipalID types.String   `tfsdk:"group_principal_id"`
	Name             types.String   `tfsdk:"name"`
	UserID           types.String   `tfsdk:"user_id"`
	UserPrincipalID  types.String   `tfsdk:"user_principal_id"`
}
