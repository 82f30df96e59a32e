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
	// lastRefreshKey is an annotation with the time at which Rancher last looked into a cluster's cloud.
	// Rancher looks every five minutes, and at once when the annotation is missing.
	lastRefreshKey = "clusters.management.cattle.io/ke-last-refresh"
	// syncFailedPrefix starts the message of the condition Updated when that look saw nothing.
	// Without "syncing failed", the pools were seen and some are unhealthy.
	syncFailedPrefix = "[Syncing error: syncing failed]"
	// viewLifetime is how long a view of the cloud is trusted, should the write be held up by retries.
	viewLifetime = 30 * time.Second
)

var (
	errStaleView  = errors.New("the list of the pools in the cloud is out of date")
	errSyncFailed = errors.New("syncing with the cloud fails")
)

// poolGuard keeps one update of an imported EKS, AKS or GKE cluster from deleting pools that it was not asked to.
type poolGuard struct {
	clusters ClusterStore
	id       string
	// lookedAt is when Rancher was seen to have a new view of the cloud.
	lookedAt time.Time
	// newCredential is the cloud credential that the update switches to, if any.
	newCredential string
	// neverSeen is set while Rancher has no view of the cloud at all, as after an import with a wrong credential.
	neverSeen bool
	// withdrawn is the list of pools that switchCredential took out of the configuration.
	withdrawn []wire.Object
}

// keepingPools runs a change so that it can remove none of an imported cluster's pools but the held ones.
// It fails with errStaleView if the result is a list of pools that does not rest on a new view of the cloud.
func (g *poolGuard) keepingPools(cluster wire.Object, change func(wire.Object) error) error {
	p, imported := importedPools(cluster)
	if !imported {
		return change(cluster)
	}
	before := cluster.Object(p.config).Clone()
	listed := before.Objects(p.list)
	inCloud := cluster.Objects(p.upstream + "." + p.list)
	for _, pool := range g.withdrawn {
		// Of the others, the cloud has the newer word.
		if name := pool.String(p.name); slices.Contains(g.clusters.HeldPools, name) && wire.FindBy(listed, p.name, name) == nil {
			listed = append(listed, pool)
		}
	}
	withOthers := func(pools []wire.Object) []wire.Object {
		for _, pool := range slices.Concat(listed, inCloud) {
			if name := pool.String(p.name); !slices.Contains(g.clusters.HeldPools, name) && wire.FindBy(pools, p.name, name) == nil {
				pools = append(pools, pool)
			}
		}
		return pools
	}
	// A block for a pool that exists is written over that pool.
	cluster.Set(p.path(), withOthers(slices.Clone(listed)))
	whole := cluster.Object(p.config).Clone()
	if err := change(cluster); err != nil {
		return err
	}

	g.neverSeen = cluster.Object(p.upstream) == nil
	config := cluster.Object(p.config)
	if credential := config.String(p.credential); credential != before.String(p.credential) {
		g.newCredential = credential
	}
	unlisted := func(name string) bool { return wire.FindBy(before.Objects(p.list), p.name, name) == nil }
	samePools := wire.SameJSON(whole[p.list], config[p.list]) && g.withdrawn == nil && !slices.ContainsFunc(g.clusters.WantedPools, unlisted)
	switch {
	case samePools && wire.SameJSON(whole, config):
		cluster.Set(p.config, before)
	case samePools && before[p.list] == nil:
		delete(config, p.list)
	case time.Since(g.lookedAt) > viewLifetime:
		// Any change to a configuration that has a list sets the operator to work on that list.
		return errStaleView
	default:
		config.Set(p.list, withOthers(config.Objects(p.list)))
	}
	return nil
}

// put is Collection.put for a change that calls keepingPools. When that asks for it, Rancher first looks into the cloud.
func (g *poolGuard) put(ctx context.Context, change func(wire.Object) error) (cluster wire.Object, err error) {
	const attempts = 3
	for range attempts {
		if cluster, err = g.clusters.Put(ctx, g.id, change); !errors.Is(err, errStaleView) {
			break
		}
		if err := g.renewView(ctx); err != nil {
			return nil, fmt.Errorf("no pool was sent, since Rancher has not listed those that the cluster has now, and would delete them: %w", err)
		}
	}
	return cluster, err
}

// renewView looks into the cloud with the stored credential, or with the update's new one if the stored one sees nothing.
func (g *poolGuard) renewView(ctx context.Context) error {
	if g.newCredential != "" && g.neverSeen {
		return g.switchCredential(ctx)
	}
	err := g.lookIntoCloud(ctx)
	if g.newCredential != "" && errors.Is(err, errSyncFailed) {
		return g.switchCredential(ctx)
	}
	return err
}

// lookIntoCloud has Rancher list the cluster's pools anew, and waits for that.
func (g *poolGuard) lookIntoCloud(ctx context.Context) error {
	s := g.clusters
	// Rancher takes its first view when the operator has reached the cluster.
	cluster, err := s.AwaitVerdict(ctx, g.id, nil, func(cluster wire.Object) shared.Verdict {
		p, _ := importedPools(cluster)
		return shared.StateVerdict(cluster, cluster.Object(p.upstream) != nil)
	})
	if err != nil {
		return err
	}

	outdated, status := "", "it has been asked to"
	request, _ := s.PatchRequest(g.id, wire.Object{"metadata": wire.Object{"annotations": wire.Object{lastRefreshKey: nil}}})
	if _, err := s.Clients.Fetch(ctx, request); shared.MayNotPatch(err) {
		// v3 does not remove the annotation, so this user has to wait for Rancher's own next look.
		outdated, status = cluster.StringMap("annotations")[lastRefreshKey], "it does so every five minutes, and this user may not ask for it sooner"
	} else if err != nil {
		return err
	}
	err = s.Clients.Wait(ctx, fmt.Sprintf("Rancher to list the pools of cluster %q", g.id), func(ctx context.Context) (bool, string, error) {
		cluster, err = s.Read(ctx, g.id, rest.Rules{})
		refreshed := cluster.StringMap("annotations")[lastRefreshKey]
		return refreshed != "" && refreshed != outdated, status, err
	})
	if err != nil {
		return err
	}
	if message := cluster.Condition("Updated").String("message"); strings.HasPrefix(message, syncFailedPrefix) {
		return fmt.Errorf("%w: %s. Repair the cluster's cloud credential, or give it another, and apply again", errSyncFailed, strings.TrimSpace(strings.TrimPrefix(message, syncFailedPrefix)))
	}
	g.lookedAt = time.Now()
	return nil
}

// switchCredential is the way out when only the new credential can see the pools. It stores that credential with no
// list of pools, so that the operator leaves them all alone, and then looks again.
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
	return g.lookIntoCloud(ctx)
}
