// Package workloads holds the framework's types for Kubernetes objects and Helm charts.
package workloads

import (
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared/inventory"
)

// Lists returns the area's list resources.
func Lists() []fw.Lister {
	cluster := fw.Filter{
		Description: "Cluster to look in.", Required: true, Validators: []validator.String{fw.Check(check.ClusterID)},
	}
	namespaced := func() fw.Filters {
		return fw.ByName("name").With("cluster_id", cluster).
			With("namespace", fw.Filter{Description: "Only those in this namespace."})
	}
	return []fw.Lister{{
		Type: "rancher2_app_v2", Description: "Lists a cluster's Helm releases.", Filters: namespaced(),
		BuiltIn: "those that Rancher and the cluster's distribution install", Inventory: inventory.ListApps,
	}, {
		Type: "rancher2_secret_v2", Description: "Lists a cluster's secrets, less Helm's records of its releases.",
		Filters:   namespaced(),
		BuiltIn:   "those in Rancher's own namespaces, and those that a controller or a project keeps",
		Inventory: inventory.ListSecrets,
	}, {
		Type: "rancher2_catalog_v2", Description: "Lists a cluster's Helm repositories.",
		Filters:   fw.ByName("name").With("cluster_id", cluster),
		BuiltIn:   "`rancher-charts`, `rancher-partner-charts` and `rancher-rke2-charts`",
		Inventory: inventory.ListRepositories,
	}}
}
