// Package provisioning holds the SDKv2 types for provisioned clusters, their machines and cloud credentials.
package provisioning

import "terraform-provider-rancher2/internal/sdk/resource"

// Types returns the package's resources and data sources.
func Types() resource.Area {
	return resource.Area{}
}
