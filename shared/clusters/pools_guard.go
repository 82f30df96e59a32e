package clusters

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

const (
	// lastRefreshKey is an annotation with the time at which Rancher last listed the pools in a cluster's cloud.
	// Rancher lists them every five minutes, and at once when the annotation is missing.
	lastRefreshKey = "clusters.management.cattle.io/ke-last-refresh"
	// syncFailedPrefix starts the message of the condition Updated when that listing failed.
	// A message without "syncing failed" means that the pools were listed, and some are unhealthy.
	syncFailedPrefix = "[Syncing error: syncing failed]"
	// listingLifetime is how long a listing of the cloud's pools is trusted, in case retries hold the write up.
	listingLifetime = 30 * time.Second
)

var (
	errStaleListing = errors.New("the list of the pools in the cloud is out of date")
	errSyncFailed   = errors.New("syncing with the cloud fails")
)

// poolGuard keeps one update of an imported EKS, AKS or GKE cluster from deleting pools that it was not asked to.
type poolGuard struct {
	clusters ClusterStore
	id       string
	// listedAt is when Rancher was seen to have listed the cloud's pools anew.
	listedAt time.Time
	// newCredential is the cloud credential that the update switches to, if any.
	newCredential string
	// neverListed is set while Rancher has never listed the pools, as after an import with a wrong credential.
	neverListed bool
	// withdrawn is the list of pools that switchCredential took out of the configuration.
	withdrawn []wire.Object
}

// keepingPools runs a change so that, of an imported cluster's pools, it can remove only the HeldPools.
// It returns errStaleListing if the result has a list of pools, and Rancher has not just listed the cloud's.
func (g *poolGuard) keepingPools(cluster wire.Object, change func(wire.Object) error) error {
	p, imported := importedPools(cluster)
	if !imported {
		return change(cluster)
	}
	before := cluster.Object(p.config).Clone()
	listed := before.Objects(p.list)
	inCloud := cluster.Objects(p.upstream + "." + p.list)
	for _, pool := range g.withdrawn {
		// For the pools that the configuration does not hold, the cloud's listing is newer.
		name := pool.String(p.name)
		if slices.Contains(g.clusters.HeldPools, name) && wire.FindBy(listed, p.name, name) == nil {
			listed = append(listed, pool)
		}
	}
	withOthers := func(pools []wire.Object) []wire.Object {
		for _, pool := range slices.Concat(listed, inCloud) {
			name := pool.String(p.name)
			if !slices.Contains(g.clusters.HeldPools, name) && wire.FindBy(pools, p.name, name) == nil {
				pools = append(pools, pool)
			}
		}
		return pools
	}
	// The change sees all pools, so that a block for a pool that already exists is written over that pool.
	cluster.Set(p.path(), withOthers(slices.Clone(listed)))
	whole := cluster.Object(p.config).Clone()
	if err := change(cluster); err != nil {
		return err
	}

	g.neverListed = cluster.Object(p.upstream) == nil
	config := cluster.Object(p.config)
	if credential := config.String(p.credential); credential != before.String(p.credential) {
		g.newCredential = credential
	}
	unlisted := func(name string) bool { return wire.FindBy(before.Objects(p.list), p.name, name) == nil }
	samePools := wire.SameJSON(whole[p.list], config[p.list]) && g.withdrawn == nil &&
		!slices.ContainsFunc(g.clusters.WantedPools, unlisted)
	switch {
	case samePools && wire.SameJSON(whole, config):
		cluster.Set(p.config, before)
	case samePools && before[p.list] == nil:
		delete(config, p.list)
	case time.Since(g.listedAt) > listingLifetime:
		// Any change to a configuration that has a list sets the operator to work on that list.
		return errStaleListing
	default:
		config.Set(p.list, withOthers(config.Objects(p.list)))
	}
	return nil
}

// put is Collection.Put for a change that calls keepingPools. It has Rancher list the pools first if that is needed.
func (g *poolGuard) put(ctx context.Context, change func(wire.Object) error) (cluster wire.Object, err error) {
	const attempts = 3
	for range attempts {
		cluster, err = g.clusters.Put(ctx, g.id, change)
		if !errors.Is(err, errStaleListing) {
			break
		}
		if err := g.renewListing(ctx); err != nil {
			return nil, fmt.Errorf("no pool was sent, since Rancher has not listed the pools that the cluster has "+
				"now, and would delete any that it has missed. Apply again once Rancher has synced with the cloud: %w",
				err)
		}
	}
	return cluster, err
}

// renewListing has Rancher list the pools with the stored credential, or with the update's new one if that fails.
func (g *poolGuard) renewListing(ctx context.Context) error {
	if g.newCredential != "" && g.neverListed {
		return g.switchCredential(ctx)
	}
	err := g.listPools(ctx)
	if g.newCredential != "" && errors.Is(err, errSyncFailed) {
		return g.switchCredential(ctx)
	}
	return err
}

// listPools has Rancher list the cluster's pools anew, and waits for the result.
func (g *poolGuard) listPools(ctx context.Context) error {
	s := g.clusters
	// Rancher makes its first listing when the operator has reached the cluster.
	cluster, err := s.AwaitVerdict(ctx, g.id, nil, func(cluster wire.Object) shared.Verdict {
		p, _ := importedPools(cluster)
		return shared.StateVerdict(cluster, cluster.Object(p.upstream) != nil)
	})
	if err != nil {
		return err
	}

	outdated, status := "", "Rancher has been asked to list them"
	request, _ := s.PatchRequest(g.id, wire.Object{
		"metadata": wire.Object{"annotations": wire.Object{lastRefreshKey: nil}},
	})
	if _, err := s.Clients.Fetch(ctx, request); shared.MayNotPatch(err) {
		// The v3 API does not remove the annotation, so this user has to wait for Rancher's own next listing.
		outdated = cluster.StringMap("annotations")[lastRefreshKey]
		status = "Rancher lists them every five minutes, and this user may not ask for it sooner"
	} else if err != nil {
		return err
	}
	what := fmt.Sprintf("Rancher to list the pools of cluster %q", g.id)
	err = s.Clients.Wait(ctx, what, func(ctx context.Context) (bool, string, error) {
		cluster, err = s.Read(ctx, g.id, rest.Rules{})
		refreshed := cluster.StringMap("annotations")[lastRefreshKey]
		return refreshed != "" && refreshed != outdated, status, err
	})
	if err != nil {
		return err
	}
	if message := cluster.Condition("Updated").String("message"); strings.HasPrefix(message, syncFailedPrefix) {
		return fmt.Errorf("%w: %s. Repair the cluster's cloud credential, or give the cluster another credential, "+
			"and apply again",
			errSyncFailed, strings.TrimSpace(strings.TrimPrefix(message, syncFailedPrefix)))
	}
	g.listedAt = time.Now()
	return nil
}

// switchCredential is for when only the new credential can list the pools. It stores that credential with no list of
// pools, so that the operator leaves all pools alone, and then has Rancher list them.
func (g *poolGuard) switchCredential(ctx context.Context) error {
	_, err := g.clusters.Put(ctx, g.id, func(cluster wire.Object) error {
		p, _ := importedPools(cluster)
		if cluster.Get(p.path()) != nil {
			g.withdrawn = append([]wire.Object{}, cluster.Objects(p.path())...)
		}
		cluster.Set(p.path(), nil)
		cluster.Set(p.config+"."+p.credential, g.newCredential)
		return nil
	})
	if err != nil {
		return err
	}
	return g.listPools(ctx)
}
