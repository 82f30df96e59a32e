// Package projects holds the SDKv2 types for projects, namespaces and what is stored in them.
package projects

import "terraform-provider-rancher2/legacy/internal/resource"

// Types returns the package's resources and data sources.
func Types() resource.Area {
	return resource.Area{
		Resources: []resource.Definition{project(), namespace(), secret(), registry(), certificate(), psaTemplate()},
		DataSources: []resource.Lookup{
			projectLookup(), namespaceLookup(), secretLookup(), registryLookup(), certificateLookup(),
			psaTemplateLookup(),
		},
	}
}
