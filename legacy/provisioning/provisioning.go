// Package provisioning holds the SDKv2 types for the RKE2 and K3s clusters that Rancher builds, and what they are built from.
package provisioning

import "terraform-provider-rancher2/internal/sdk/resource"

// Types returns the package's resources and data sources.
func Types() resource.Area {
	return resource.Area{
		Resources:   []resource.Definition{clusterV2(), machineConfig(), cloudCredential(), nodeDriver()},
		DataSources: []resource.Lookup{clusterV2Lookup(), cloudCredentialLookup(), nodeDriverLookup()},
	}
}
