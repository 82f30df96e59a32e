package shared

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// From the moment that a cluster's removal begins, Rancher carries out the v3 requests for that cluster's Kubernetes
// objects in the cluster "local", and nothing in the reply says so. The v1 API never does that. This file guards
// against it.

// ErrClusterRemoving marks a request that was not made, or whose reply was discarded, because of such a removal.
var ErrClusterRemoving = errors.New("is being removed")

// reroutable matches the v3 paths of the objects that are stored in a downstream cluster.
var reroutable = regexp.MustCompile(`^/v3/(?:clusters/([^/]+)/.|projects/([^/:]+):[^/]*/namespaced)`)

// guarded adds a check of the cluster to a request that Rancher might carry out in the cluster "local".
// A removal cannot be undone, so a cluster that is intact after a read was intact during the read.
func (c *Clients) guarded(r rest.Request) rest.Request {
	match := reroutable.FindStringSubmatch(r.Path)
	if match == nil {
		return r
	}
	cluster := cmp.Or(match[1], match[2])
	if cluster == "local" {
		return r
	}
	r.Precondition = func(ctx context.Context, reply wire.Object) error {
		if PurposeOf(ctx) == LookingUp && c.wasJustIntact(cluster) && inProjectsOf(cluster, reply) {
			return nil
		}
		return c.requireNotRemoving(ctx, cluster)
	}
	return r
}

// intactClusters holds, by cluster, when it was last seen with no removal begun.
type intactClusters struct{ at sync.Map }

// intactLately is how long after a check of its cluster a data source may go by the reply's own evidence.
const intactLately = 5 * time.Second

func (c *Clients) wasJustIntact(cluster string) bool {
	stored, _ := RunState[intactClusters](c).at.Load(cluster)
	at, _ := stored.(time.Time)
	return time.Since(at) < intactLately
}

// inProjectsOf reports whether a reply is a list of objects that are all in a cluster's projects.
// The objects of the cluster "local" would name its own projects.
func inProjectsOf(cluster string, reply wire.Object) bool {
	elsewhere := func(object wire.Object) bool { return !strings.HasPrefix(object.String("projectId"), cluster+":") }
	objects := reply.Objects("data")
	return len(objects) > 0 && !slices.ContainsFunc(objects, elsewhere)
}

// requireNotRemoving makes one attempt to confirm that a cluster's removal has not begun.
func (c *Clients) requireNotRemoving(ctx context.Context, id string) error {
	cluster, err := c.readCluster(ctx, id)
	switch {
	case err != nil:
		return err
	case cluster.String("removed") != "" || cluster.State() == "removing":
		err = fmt.Errorf("cluster %q %w, and until it is gone, its objects cannot be read or changed safely: "+
			"Rancher would send the request to the cluster \"local\" instead. Plan again once the cluster is gone",
			id, ErrClusterRemoving)
		return rest.Final{Err: rest.AwayError{Err: err}}
	}
	RunState[intactClusters](c).at.Store(id, time.Now())
	return nil
}

// DeleteInOwnCluster deletes an object through its v1 collection. The guard is not enough for a v3 delete, because
// the same destroy can begin the cluster's removal between the check and the request.
func (col Collection) DeleteInOwnCluster(ctx context.Context, id string) error {
	if !errors.Is(col.Clients.requireNotRemoving(ctx, col.ClusterID), ErrClusterRemoving) {
		return col.Delete(ctx, id)
	}
	// The agent is about to go, or has gone, so there is one try and no wait.
	_, err := col.Clients.Send(ctx, rest.Request{
		Method: http.MethodDelete, Path: col.ObjectPath(id), Within: AdviceTimeout,
	})
	if err != nil && !rest.AsError(err).NotFound() {
		Warn(ctx, "The object is left to its cluster, which is being removed",
			"Rancher no longer reaches %q in cluster %q. If that cluster was imported and lives on, delete the "+
				"object there. Cause: %v.", id, col.ClusterID, err)
	}
	return ctx.Err()
}
