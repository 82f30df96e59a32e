// Package clusters holds the SDKv2 types for the clusters of the v3 API and their drivers.
package clusters

import "terraform-provider-rancher2/legacy/internal/resource"

// Types returns the package's resources and data sources.
func Types() resource.Area {
	return resource.Area{
		Resources:   []resource.Definition{cluster(), clusterDriver(), clusterSync(), proxyConfig(), nodePool()},
		DataSources: []resource.Lookup{clusterLookup(), clusterDriverLookup(), proxyConfigLookup(), nodePoolLookup()},
	}
}
