package shared

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"

	"terraform-provider-rancher2/shared/rest"
)

// From the moment that a cluster's removal begins, Rancher carries out the v3 requests for that cluster's
// Kubernetes objects in the cluster "local", and nothing in the answer says so. Its v1 API never does that.

// ErrClusterRemoving marks a request that was not made, or whose answer was thrown away, for that reason.
var ErrClusterRemoving = errors.New("is being removed")

// reroutable matches the v3 paths of what is stored in a downstream cluster.
var reroutable = regexp.MustCompile(`^/v3/(?:clusters/([^/]+)/.|projects/([^/:]+):[^/]*/namespaced)`)

// guarded has a request look at its cluster, if Rancher might put "local" in that one's place.
// A removal cannot be undone, so a cluster that stands after a read stood during it.
func (c *Clients) guarded(r rest.Request) rest.Request {
	if match := reroutable.FindStringSubmatch(r.Path); match != nil && cmp.Or(match[1], match[2]) != "local" {
		r.Precondition = func(ctx context.Context) error { return c.requireStanding(ctx, cmp.Or(match[1], match[2])) }
	}
	return r
}

// requireStanding makes one attempt to see that a cluster's removal has not begun.
func (c *Clients) requireStanding(ctx context.Context, id string) error {
	cluster, err := c.lookAtCluster(ctx, id)
	switch {
	case err != nil:
		return err
	case cluster.String("removed") != "" || cluster.State() == "removing":
		return rest.Final{Err: rest.AwayError{Err: fmt.Errorf("cluster %q %w, and Rancher would answer from the cluster \"local\" in its place", id, ErrClusterRemoving)}}
	}
	return nil
}

// DeleteInOwnCluster deletes an object through its v1 collection. A look at the cluster would not do
// for a delete: one destroy can begin the cluster's removal between the look and the request.
func (col Collection) DeleteInOwnCluster(ctx context.Context, id string) error {
	if !errors.Is(col.Clients.requireStanding(ctx, col.ClusterID), ErrClusterRemoving) {
		return col.Delete(ctx, id)
	}
	// The agent is about to go, or has gone, so there is one try and no wait.
	_, err := col.Clients.Send(ctx, rest.Request{Method: http.MethodDelete, Path: col.ObjectPath(id), Within: AdviceTimeout})
	if err != nil && !rest.AsError(err).NotFound() {
		Warn(ctx, "The object is left to its cluster, which is being removed",
			"Rancher no longer reaches %q in cluster %q. If that cluster was imported and lives on, delete the object there. Cause: %v.", id, col.ClusterID, err)
	}
	return ctx.Err()
}
