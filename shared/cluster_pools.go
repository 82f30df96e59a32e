package shared

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Rancher's operators for EKS, AKS and GKE leave a cluster's pools alone while its configuration has no list of them.
// Given one, they delete every pool that is not in it. An imported cluster has pools that no client has named.

// poolList is where a cloud's pools stand in a cluster.
type poolList struct{ config, upstream, list, name string }

func (p poolList) path() string { return p.config + "." + p.list }

// importedPools returns false unless the cluster was imported from one of those clouds.
func importedPools(cluster Object) (poolList, bool) {
	for _, p := range []poolList{
		{"eksConfig", "eksStatus.upstreamSpec", "nodeGroups", "nodegroupName"},
		{"aksConfig", "aksStatus.upstreamSpec", "nodePools", "name"},
		{"gkeConfig", "gkeStatus.upstreamSpec", "nodePools", "name"},
	} {
		if cluster.Bool(p.config + ".imported") {
			return p, true
		}
	}
	return poolList{}, false
}

// PoolsInCloud names the pools that Rancher last saw in an imported cluster's cloud.
func PoolsInCloud(cluster Object) []string {
	var names []string
	if p, imported := importedPools(cluster); imported {
		for _, pool := range cluster.Objects(p.upstream + "." + p.list) {
			names = append(names, pool.String(p.name))
		}
	}
	return names
}

// HideOtherPools takes out of an imported cluster's configuration all pools but those named.
func HideOtherPools(cluster Object, names []string) {
	if p, imported := importedPools(cluster); imported {
		cluster.Set(p.path(), slices.DeleteFunc(cluster.Objects(p.path()), func(pool Object) bool { return !slices.Contains(names, pool.String(p.name)) }))
	}
}

var errPoolsUnseen = errors.New("the pools in the cloud are not known yet")

// keepingPools runs a change so that it can remove none of an imported cluster's pools but the held ones.
func (s Clusters) keepingPools(cluster Object, change func(Object) error) error {
	p, imported := importedPools(cluster)
	if !imported {
		return change(cluster)
	}
	before := cluster.Object(p.config).Clone()
	withOthers := func(pools []Object) []Object {
		for _, pool := range slices.Concat(before.Objects(p.list), cluster.Objects(p.upstream+"."+p.list)) {
			if name := pool.String(p.name); !slices.Contains(s.HeldPools, name) && named(pools, p.name, name) == nil {
				pools = append(pools, pool)
			}
		}
		return pools
	}
	// A block for a pool that exists is written over that pool.
	cluster.Set(p.path(), withOthers(before.Objects(p.list)))
	whole := cluster.Object(p.config).Clone()
	if err := change(cluster); err != nil {
		return err
	}
	switch config := cluster.Object(p.config); {
	case SameJSON(whole, config):
		cluster.Set(p.config, before)
	case SameJSON(whole[p.list], config[p.list]) && before[p.list] == nil:
		delete(config, p.list)
	case SameJSON(whole[p.list], config[p.list]):
	case cluster.Object(p.upstream) == nil:
		return errPoolsUnseen
	default:
		config.Set(p.list, withOthers(config.Objects(p.list)))
	}
	return nil
}

// putKeepingPools is put, and waits if a change to the pools comes before Rancher has looked into the cloud.
func (s Clusters) putKeepingPools(ctx context.Context, id string, change func(Object) error) (Object, error) {
	cluster, err := s.put(ctx, id, change)
	if !errors.Is(err, errPoolsUnseen) {
		return cluster, err
	}
	_, err = s.watch(ctx, id, nil, func(cluster Object) verdict {
		p, _ := importedPools(cluster)
		return stateVerdict(cluster, cluster.Object(p.upstream) != nil)
	})
	if err != nil {
		return nil, fmt.Errorf("no pool was sent, since Rancher has not listed those that the cluster has already, and would delete them: %w", err)
	}
	return s.put(ctx, id, change)
}
