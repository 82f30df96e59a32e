package shared

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// readCluster makes one attempt to read a cluster. It returns ErrGone for a deleted cluster, even to a non-admin.
func (c *Clients) readCluster(ctx context.Context, id string) (wire.Object, error) {
	clusters := c.ClusterRecords()
	got, err := c.Send(ctx, clusters.getRequest(id))
	e := rest.AsError(err)
	switch {
	case err == nil:
		return got.Object, nil
	case e.NotFound(), e.Refused(http.StatusForbidden) && c.clusterIsDeleted(ctx, id):
		return nil, rest.Final{Err: fmt.Errorf("%w, because its cluster %q has been deleted", ErrGone, id)}
	}
	return nil, err
}

// clusterIsDeleted gets Rancher to tell a non-admin that a cluster does not exist, which a 403 leaves open.
// It asks for an object in the cluster, since Rancher looks for the cluster before it checks the caller's rights.
func (c *Clients) clusterIsDeleted(ctx context.Context, id string) bool {
	client, err := c.transport()
	if err != nil || id == "local" {
		return false
	}
	// This bypasses Clients.Send, whose guard would call this function again.
	path := c.InCluster(id, "namespaces").ObjectPath("default")
	_, err = client.Send(ctx, rest.Request{Method: http.MethodGet, Path: path, Within: rest.CacheLag})
	e := rest.AsError(err)
	return e.Code == "ClusterUnavailable" &&
		strings.HasSuffix(e.Message, fmt.Sprintf("management.cattle.io %q not found", id))
}

// UnlessClusterGone is a Rules.Review. It ends the retries of a request into a cluster that has been deleted,
// or of which this user is no member.
func (col Collection) UnlessClusterGone(ctx context.Context, err error) error {
	e := rest.AsError(err)
	// The proxy answers a user who may not see the cluster with an empty 401.
	shutOut := e.Status == http.StatusUnauthorized && !e.Structured
	if col.ClusterID == "" || !e.ClusterAway() && !shutOut {
		return err
	}
	var clusterErr error
	_ = col.Clients.Retry(ctx, rest.Rules{}, func() error {
		_, clusterErr = col.Clients.readCluster(ctx, col.ClusterID)
		return clusterErr
	})
	switch {
	case errors.Is(clusterErr, ErrGone):
		return clusterErr
	case shutOut && rest.AsError(clusterErr).Refused(http.StatusUnauthorized):
		// The token itself is refused, and only the second error says so.
		return rest.Final{Err: clusterErr}
	case shutOut && rest.AsError(clusterErr).Refused(http.StatusForbidden):
		return rest.Final{Err: fmt.Errorf("%w, who is not a member of its cluster %q", ErrHidden, col.ClusterID)}
	}
	return err
}

// downstream describes the collection's cluster to the transport. It returns nil for the cluster "local".
func (col Collection) downstream(ctx context.Context) *rest.Downstream {
	if col.ClusterID == "" || col.ClusterID == "local" {
		return nil
	}
	cluster := &rest.Downstream{ID: col.ClusterID, Timeout: col.Clients.WaitTimeout(ctx)}
	if PurposeOf(ctx) == Refreshing {
		// A refresh has the state to fall back on.
		cluster.Timeout, cluster.CutShort = min(rest.CacheLag, cluster.Timeout), true
	}
	if !col.needsNoAgent {
		cluster.Connected = func(ctx context.Context) (bool, error) {
			record, err := col.Clients.readCluster(ctx, col.ClusterID)
			if errors.Is(err, ErrGone) {
				return false, err
			}
			return record.Condition("Connected").String("status") != "False" &&
				col.Clients.apiServerAnswers(ctx, col.ClusterID), nil
		}
	}
	return cluster
}

// apiServerTimeout is how long a cluster's API server has to report its version, before it counts as frozen.
const apiServerTimeout = 5 * time.Second

// apiServerAnswers checks a cluster whose agent is connected, since Rancher's record does not show a frozen API server.
// A failed check is remembered for CacheLag, so that the cluster's resources do not each wait for one.
func (c *Clients) apiServerAnswers(ctx context.Context, id string) bool {
	silent := &c.server.Load().silentSince
	if value, known := silent.Load(id); known {
		if since, _ := value.(time.Time); time.Since(since) < rest.CacheLag {
			return false
		}
	}
	_, err := c.Send(ctx, rest.Request{
		Method: http.MethodGet, Path: rest.Path("k8s", "clusters", id, "version"), Within: apiServerTimeout,
	})
	if ctx.Err() == nil && (rest.AsError(err).ClusterAway() || rest.Unanswered(err)) {
		silent.Store(id, time.Now())
		return false
	}
	return true
}

// wentWithCluster reports whether the cluster with which an object is deleted has been deleted.
func (col Collection) wentWithCluster(ctx context.Context, id string) bool {
	if col.ClusterOf == nil {
		return false
	}
	owner := col.ClusterOf(id)
	if owner == "" || owner == "local" {
		return false
	}
	_, err := col.Clients.readCluster(ctx, owner)
	return errors.Is(err, ErrGone)
}
