// Package workloads holds the SDKv2 types for Kubernetes objects and Helm charts.
package workloads

import "terraform-provider-rancher2/internal/sdk/resource"

// Types returns the package's resources and data sources.
func Types() resource.Area {
	return resource.Area{}
}
