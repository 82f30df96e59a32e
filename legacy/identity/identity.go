// Package identity holds the SDKv2 types for bootstrap, users, tokens and settings.
package identity

import "terraform-provider-rancher2/internal/sdk/resource"

// Types returns the package's resources and data sources.
func Types() resource.Area {
	return resource.Area{}
}
