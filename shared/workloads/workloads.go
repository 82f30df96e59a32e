package workloads

import (
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/projects"
)

// workloads is a v1 collection whose ids in the state start with their cluster's.
func workloads(c *shared.Clients, clusterID, plural string) shared.Collection {
	col := c.Kubernetes(clusterID, plural)
	col.IDPrefix = clusterID + "."
	col.CheckGone = projects.GoneWithNamespace(c, clusterID, col.IDPrefix)
	return col
}

// ConfigMaps returns the store of a cluster's config maps.
func ConfigMaps(c *shared.Clients, clusterID string) shared.Collection {
	col := workloads(c, clusterID, "configmaps")
	col.ListedAs = shared.NativeResource(clusterID, "v1", "ConfigMap")
	return col
}

// StorageClasses returns the store of a cluster's storage classes.
func StorageClasses(c *shared.Clients, clusterID string) shared.Collection {
	col := workloads(c, clusterID, "storage.k8s.io.storageclasses")
	col.ListedAs = shared.NativeResource(clusterID, "storage.k8s.io/v1", "StorageClass")
	col.ListedAs.Plural = "storageclasses"
	return col
}

// WorkloadID is the id in the state of an object in a cluster. The namespace may be empty.
func WorkloadID(clusterID, namespace, name string) string {
	return clusterID + "." + strings.TrimPrefix(namespace+"/"+name, "/")
}
