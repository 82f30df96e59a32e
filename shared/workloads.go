package shared

import (
	"strings"
)

// workloads is a v1 collection whose ids in the state start with their cluster's.
func (c *Clients) workloads(clusterID, plural string) Collection {
	col := c.Kubernetes(clusterID, plural)
	col.IDPrefix = clusterID + "."
	col.CheckGone = c.GoneWithNamespace(clusterID, col.IDPrefix)
	return col
}

// ConfigMaps returns the store of a cluster's config maps.
func (c *Clients) ConfigMaps(clusterID string) Collection {
	col := c.workloads(clusterID, "configmaps")
	col.ListedAs = Resource{Cluster: clusterID, Version: "v1", Kind: "ConfigMap", Plural: "configmaps"}
	return col
}

// StorageClasses returns the store of a cluster's storage classes.
func (c *Clients) StorageClasses(clusterID string) Collection {
	return c.workloads(clusterID, "storage.k8s.io.storageclasses")
}

// WorkloadID is the id in the state of an object in a cluster. The namespace may be empty.
func WorkloadID(clusterID, namespace, name string) string {
	return clusterID + "." + strings.TrimPrefix(namespace+"/"+name, "/")
}
