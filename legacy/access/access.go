// Package access holds the SDKv2 types for roles, their bindings, features and principals.
package access

import "terraform-provider-rancher2/legacy/internal/resource"

// Types returns the package's resources and data sources.
func Types() resource.Area {
	return resource.Area{
		Resources: []resource.Definition{clusterBinding(), feature(), globalRole(), projectBinding(), roleTemplate()},
		DataSources: []resource.Lookup{
			clusterBindingLookup(), globalRoleLookup(), principalLookup(), projectBindingLookup(), roleTemplateLookup(),
		},
	}
}
