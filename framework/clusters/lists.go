package clusters

import (
	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/shared/inventory"
)

// Lists returns the area's list resources.
func Lists() []fw.Lister {
	return []fw.Lister{{
		Type: "rancher2_cluster", Description: "Lists imported and hosted clusters, and not those that Rancher " +
			"builds. It mints no kubeconfig.",
		Filters: fw.ByName("name"), BuiltIn: "the cluster `local`", Inventory: inventory.ListUnprovisionedClusters,
	}}
}
