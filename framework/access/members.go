package access

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/shared/access"
)

type membersResource[M any] struct {
	fw.Stored[M]
	of membership
}

// NewProjectMembers returns rancher2_project_members.
func NewProjectMembers() resource.Resource {
	return newMembers[projectMembersModel](membership{"project", check.ProjectID, access.ProjectRoleBindings})
}

// NewClusterMembers returns rancher2_cluster_members.
func NewClusterMembers() resource.Resource {
	return newMembers[clusterMembersModel](membership{"cluster", check.ClusterID, access.ClusterRoleBindings})
}

func newMembers[M any](of membership) resource.Resource {
	return &membersResource[M]{
		fw.Stored[M]{
			Type: "rancher2_" + of.target + "_members", Timeouts: lifecycle.Minutes(10), Behaviour: of.behaviour(),
		}, of,
	}
}

func (r *membersResource[M]) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	target := r.of.target
	resp.Schema = schema.Schema{
		Description: "All the members of a " + target +
			", so that one who is added by hand shows in the plan as a removal. Creating it removes nobody: " +
			"it names the members that it does not list, and the next plan removes them. " +
			"Destroying it removes the members that the plan shows. It never takes away the provider's own right to " +
			"manage the members. Use one for each " + target + ", and no `rancher2_" + target +
			"_role_template_binding` beside it.",
		Attributes: fw.WithID(map[string]schema.Attribute{
			target + "_id": fw.Fixed("Id of the "+target+".", r.of.isID),
			"kept_bindings": schema.ListAttribute{
				Description: "Ids of the bindings that it leaves alone: " +
					"those of the provider's own user that no `role` lists, those of system and service accounts, " +
					"and those that Rancher's controllers keep, as for a global role's `inherited_cluster_roles`.",
				Computed: true, ElementType: types.StringType,
			},
		}),
		Blocks: map[string]schema.Block{
			"role": fw.Blocks("A role and all who have it. Each role may appear once. With no block, the "+target+
				" has no members but `kept_bindings`.", map[string]schema.Attribute{
				"role_template_id":   fw.Required("Id of the role, such as `"+target+"-owner`.", check.ID),
				"user_ids":           texts("Users, by ids such as `u-abcde`.", check.ID),
				"user_principal_ids": texts("Users, by principals such as `github_user://1234`.", check.PrincipalID),
				"group_principal_ids": texts("Groups of an authentication provider, such as `github_team://1234`.",
					check.PrincipalID),
				"group_ids": texts("Kubernetes groups, by name.", check.OneLine),
			}, nil),
			"timeouts": fw.Timeouts(ctx),
		},
	}
}

type membersModel struct {
	ID           types.String   `tfsdk:"id"`
	Timeouts     timeouts.Value `tfsdk:"timeouts"`
	KeptBindings types.List     `tfsdk:"kept_bindings"`
	Roles        []roleModel    `tfsdk:"role" wire:",KeyedBy=role_template_id"`
}

type roleModel struct {
	RoleTemplateID    types.String `tfsdk:"role_template_id"`
	UserIDs           types.List   `tfsdk:"user_ids" wire:"userId,Sorted"`
	UserPrincipalIDs  types.List   `tfsdk:"user_principal_ids" wire:"userPrincipalId,Sorted"`
	GroupPrincipalIDs types.List   `tfsdk:"group_principal_ids" wire:"groupPrincipalId,Sorted"`
	GroupIDs          types.List   `tfsdk:"group_ids" wire:"groupId,Sorted"`
}

type projectMembersModel struct {
	membersModel
	ProjectID types.String `tfsdk:"project_id" wire:"id"`
}

type clusterMembersModel struct {
	membersModel
	ClusterID types.String `tfsdk:"cluster_id" wire:"id"`
}
