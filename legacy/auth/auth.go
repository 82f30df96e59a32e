// Package auth holds the SDKv2 types for the authentication providers.
package auth

import "terraform-provider-rancher2/internal/sdk/resource"

// Types returns the package's resources and data sources.
func Types() resource.Area {
	return resource.Area{}
}
