// Package access holds the framework's types for roles, who has them, and the audit log.
package access

import (
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared/inventory"
)

// Lists returns the area's list resources.
func Lists() []fw.Lister {
	const builtInRoles, builtInBindings = "the roles that come with Rancher", "the bindings that Rancher makes for a " +
		"creator and for its system accounts"
	inProject := fw.Filter{
		Description: "Only those in this project.", Validators: []validator.String{fw.Check(check.ProjectID)},
	}
	lists := []fw.Lister{{
		Type: "rancher2_audit_policy", Description: "Lists the policies of Rancher's audit log.",
		Filters: fw.ByName("name"), Inventory: inventory.ListAuditPolicies,
	}, {
		Type: "rancher2_global_role", Description: "Lists global roles.",
		Filters: fw.ByName("display name"), BuiltIn: builtInRoles, Inventory: inventory.ListGlobalRoles,
	}, {
		Type: "rancher2_role_template", Description: "Lists cluster and project roles.",
		Filters: fw.ByName("display name"), BuiltIn: builtInRoles, Inventory: inventory.ListRoleTemplates,
	}, {
		Type: "rancher2_cluster_role_template_binding", Description: "Lists the grants of roles in clusters.",
		Filters: fw.ByName("name").InCluster(), BuiltIn: builtInBindings, Inventory: inventory.ListClusterRoleBindings,
	}, {
		Type:        "rancher2_project_role_template_binding",
		Description: "Lists the grants of roles in projects, to users and to groups.",
		Filters:     fw.ByName("name").InCluster().With("project_id", inProject), BuiltIn: builtInBindings,
		Inventory: inventory.ListProjectRoleBindings,
	}, {
		Type: "rancher2_cluster_members", Description: "Lists clusters, each with all its members.",
		Filters: fw.ByName("name"), BuiltIn: "the cluster `local`", Inventory: inventory.ListClusters,
	}, {
		Type: "rancher2_project_members", Description: "Lists projects, each with all its members.",
		Filters: fw.ByName("display name").InCluster(), BuiltIn: "each cluster's `Default` and `System`",
		Inventory: inventory.ListProjects,
	}}
	for typeName, id := range catalog.AuthConfigs() {
		lists = append(lists, fw.Lister{
			Type:        typeName,
			Description: "Lists the authentication provider `" + id + "`, if it is on.",
			Inventory:   inventory.ListAuthConfig(id),
		})
	}
	return lists
}
