package clusters

import (
	"slices"

	"terraform-provider-rancher2/shared/wire"
)

// Rancher's operators for EKS, AKS and GKE leave a cluster's pools alone while its configuration has no list of them.
// Given one, they delete every pool that is not in it. An imported cluster has pools that no client has named.

// poolList is where a cloud's pools stand in a cluster.
type poolList struct{ config, upstream, list, name, credential string }

func (p poolList) path() string { return p.config + "." + p.list }

// importedPools returns false unless the cluster was imported from one of those clouds.
func importedPools(cluster wire.Object) (poolList, bool) {
	for _, p := range []poolList{
		{"eksConfig", "eksStatus.upstreamSpec", "nodeGroups", "nodegroupName", "amazonCredentialSecret"},
		{"aksConfig", "aksStatus.upstreamSpec", "nodePools", "name", "azureCredentialSecret"},
		{"gkeConfig", "gkeStatus.upstreamSpec", "nodePools", "name", "googleCredentialSecret"},
	} {
		if cluster.Bool(p.config + ".imported") {
			return p, true
		}
	}
	return poolList{}, false
}

// PoolsInCloud names the pools that Rancher last saw in an imported cluster's cloud.
func PoolsInCloud(cluster wire.Object) []string {
	var names []string
	if p, imported := importedPools(cluster); imported {
		for _, pool := range cluster.Objects(p.upstream + "." + p.list) {
			names = append(names, pool.String(p.name))
		}
	}
	return names
}

// HideOtherPools takes out of an imported cluster's configuration all pools but those named.
func HideOtherPools(cluster wire.Object, names []string) {
	if p, imported := importedPools(cluster); imported {
		cluster.Set(p.path(), slices.DeleteFunc(cluster.Objects(p.path()), func(pool wire.Object) bool { return !slices.Contains(names, pool.String(p.name)) }))
	}
}

// ImportedPool returns the pool of this name in an imported cluster's configuration, or nil.
func ImportedPool(cluster wire.Object, name string) wire.Object {
	p, imported := importedPools(cluster)
	if !imported {
		return nil
	}
	return wire.FindBy(cluster.Objects(p.path()), p.name, name)
}
