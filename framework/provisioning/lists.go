// Package provisioning holds the framework's types for the clusters that Rancher builds.
package provisioning

import (
	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/shared/inventory"
)

// Lists returns the area's list resources.
func Lists() []fw.Lister {
	return []fw.Lister{{
		Type: "rancher2_cluster_v2",
		Description: "Lists the RKE2 and K3s clusters that Rancher builds, and not the local, imported or hosted " +
			"ones. It mints no kubeconfig.",
		Filters: fw.ByName("name"), Inventory: inventory.ListProvisioningClusters,
	}, {
		Type:        "rancher2_cluster_registration_token",
		Description: "Lists the tokens with which nodes and agents join clusters.",
		Filters:     fw.ByName("name").InCluster(), BuiltIn: "`default-token` and `system`",
		Inventory: inventory.ListRegistrationTokens,
	}, {
		Type:        "rancher2_cloud_credential",
		Description: "Lists cloud credentials. Rancher returns none of their secrets.",
		Filters:     fw.ByName("name"), Inventory: inventory.ListCloudCredentials,
	}, {
		Type: "rancher2_machine_config_v2", Description: "Lists the machine configs of every active node driver.",
		Filters:   fw.ByName("name").With("workspace", fw.Filter{Description: "Only those in this Fleet workspace."}),
		Inventory: inventory.ListMachineConfigs,
	}}
}
