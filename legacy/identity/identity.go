// Package identity holds the SDKv2 types for bootstrap, users, tokens and settings.
package identity

import "terraform-provider-rancher2/legacy/internal/resource"

// Types returns the package's resources and data sources.
func Types() resource.Area {
	return resource.Area{
		Resources: []resource.Definition{
			bootstrap(), customUserToken(), globalRoleBinding(), setting(), token(), user(),
		},
		DataSources: []resource.Lookup{globalRoleBindingLookup(), settingLookup(), userLookup()},
	}
}
