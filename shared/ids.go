package shared

import (
	"regexp"
	"strings"
)

// SplitID splits an id of either API into its Kubernetes namespace, which may be empty, and its name.
func SplitID(id string) (namespace, name string) {
	if i := strings.IndexAny(id, ":/"); i >= 0 {
		return id[:i], id[i+1:]
	}
	return "", id
}

// V1ID turns the "<namespace>:<name>" of v3 into the "<namespace>/<name>" of v1.
func V1ID(id string) string { return strings.Replace(id, ":", "/", 1) }

// MayBeClusterName reports whether a cluster_id could be a display name.
func MayBeClusterName(text string) bool {
	if text == "" || text != strings.TrimSpace(text) || strings.ContainsAny(text, ":/") {
		return false
	}
	return !GeneratedClusterID.MatchString(strings.ToLower(text))
}

// GeneratedClusterID matches the cluster ids that Rancher generates. Other text may be an id too, or a display name.
var GeneratedClusterID = regexp.MustCompile(`^(local|c-[a-z0-9]{5}|c-m-[a-z0-9]{8})$`)

// ClusterInID returns the start of an id such as "<cluster>:<name>" or "<cluster>/<name>".
func ClusterInID(id string) string { return id[:strings.IndexAny(id+":", ":/")] }

// AlwaysCluster is a Collection.ClusterOf for objects that all belong to one cluster.
func AlwaysCluster(clusterID string) func(id string) string {
	return func(string) string { return clusterID }
}
