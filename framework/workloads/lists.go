// Package workloads holds the framework's types for Kubernetes objects and Helm charts.
package workloads

import (
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
)

// Lists returns the area's list resources.
func Lists() []fw.Lister {
	cluster := fw.Filter{Description: "Cluster whose repositories to list.", Required: true, Validators: []validator.String{fw.Check(check.ClusterID)}}
	return []fw.Lister{{
		Type: "rancher2_catalog_v2", Description: "Lists a cluster's Helm repositories.", Filters: fw.ByName("name").With("cluster_id", cluster),
		BuiltIn: "`rancher-charts`, `rancher-partner-charts` and `rancher-rke2-charts`", Inventory: (*shared.Clients).ListRepositories,
	}}
}
