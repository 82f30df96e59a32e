// Package provisioning holds the framework's types for the clusters that Rancher builds.
package provisioning

import (
	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/shared"
)

// Lists returns the area's list resources.
func Lists() []fw.Lister {
	return []fw.Lister{{
		Type:        "rancher2_cluster_v2",
		Description: "Lists the RKE2 and K3s clusters that Rancher builds, and not the local, imported or hosted ones. It mints no kubeconfig.",
		Filters:     fw.ByName("name"), Inventory: (*shared.Clients).ListProvisioningClusters,
	}}
}
