package clusters

import (
	"slices"

	"terraform-provider-rancher2/shared/wire"
)

// Rancher's operators for EKS, AKS and GKE leave a cluster's pools alone while its configuration has no list of pools.
// Once it has a list, they delete every pool that is not in that list. An imported cluster has pools that no
// configuration has named, so a careless update would delete them.

// poolList names the fields in which a v3 cluster holds one cloud's pools.
type poolList struct{ config, upstream, list, name, credential string }

func (p poolList) path() string { return p.config + "." + p.list }

// importedPools returns the poolList of a cluster that was imported from EKS, AKS or GKE.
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

// HideOtherPools removes from an imported cluster's configuration every pool that is not named.
func HideOtherPools(cluster wire.Object, names []string) {
	if p, imported := importedPools(cluster); imported {
		other := func(pool wire.Object) bool { return !slices.Contains(names, pool.String(p.name)) }
		cluster.Set(p.path(), slices.DeleteFunc(cluster.Objects(p.path()), other))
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
