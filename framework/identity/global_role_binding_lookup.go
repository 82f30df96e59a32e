package identity

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
)

type globalRoleBindingLookup struct {
	fw.Lookup[globalRoleBindingLookupModel]
}

// NewGlobalRoleBindingLookup returns the data source rancher2_global_role_binding.
func NewGlobalRoleBindingLookup() datasource.DataSource {
	return &globalRoleBindingLookup{fw.Lookup[globalRoleBindingLookupModel]{
		Type:      "rancher2_global_role_binding",
		Behaviour: behaviour.GlobalRoleBinding(),
		FindBy:    []string{"name", "global_role_id"},
	}}
}

func (*globalRoleBindingLookup) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "Finds a global role binding by name.",
		Attributes: fw.WithLookupID(map[string]schema.Attribute{
			"annotations": schema.MapAttribute{
				Description: "Annotations of the object. The state also holds those that Rancher or " +
					"anyone else adds, which are never a change.",
				ElementType: types.StringType,
				Computed:    true,
			},
			"global_role_id": schema.StringAttribute{
				Description: "Role to grant, such as `user-base`. When omitted, it does not narrow " +
					"the search.",
				Optional:   true,
				Computed:   true,
				Validators: []validator.String{fw.Check(check.ID)},
			},
			"group_principal_id": schema.StringAttribute{
				Description: "Group that gets the role, in place of a user.",
				Computed:    true,
			},
			"labels": schema.MapAttribute{
				Description: "Labels of the object. The state also holds those that Rancher or anyone " +
					"else adds, which are never a change.",
				ElementType: types.StringType,
				Computed:    true,
			},
			"name": schema.StringAttribute{
				Description: "Name of the binding. When omitted, Rancher makes one up.",
				Required:    true,
				Validators:  []validator.String{fw.Check(check.DNSLabel)},
			},
			"user_id": schema.StringAttribute{
				Description: "User who gets the role.",
				Computed:    true,
			},
			"user_principal_id": schema.StringAttribute{
				Description: "Principal of the user who gets the role, in place of `user_id`.",
				Computed:    true,
			},
		}),
	}
}

type globalRoleBindingLookupModel struct {
	ID               types.String `tfsdk:"id"`
	Annotations      types.Map    `tfsdk:"annotations" wire:",Metadata"`
	GlobalRoleID     types.String `tfsdk:"global_role_id"`
	GroupPrincipalID types.String `tfsdk:"group_principal_id"`
	Labels           types.Map    `tfsdk:"labels" wire:",Metadata"`
	Name             types.String `tfsdk:"name"`
	UserID           types.String `tfsdk:"user_id"`
	UserPrincipalID  types.String `tfsdk:"user_principal_id"`
}
