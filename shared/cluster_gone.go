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

// lookAtCluster makes one attempt to read a cluster. It returns ErrGone for one that has been deleted, whoever asks.
func (c *Clients) lookAtCluster(ctx context.Context, id string) (wire.Object, error) {
	clusters := c.ClusterRecords()
	got, err := c.Send(ctx, rest.Request{Method: http.MethodGet, Path: clusters.ObjectPath(id), Expect: clusters.HasID(id)})
	switch e := rest.AsError(err); {
	case err == nil:
		return got.Object, nil
	case e.NotFound(), e.Refused(http.StatusForbidden) && c.deniesCluster(ctx, id):
		return nil, rest.Final{Err: fmt.Errorf("%w: its cluster %q does not", ErrGone, id)}
	}
	return nil, err
}

// deniesCluster gets Rancher to tell a non-admin that a cluster does not exist, which its 403 leaves open.
// For an object in a cluster, Rancher looks for the cluster before it looks at the caller's rights.
func (c *Clients) deniesCluster(ctx context.Context, id string) bool {
	client, err := c.transport()
	if err != nil || id == "local" {
		return false
	}
	// The guard would ask this very question.
	_, err = client.Send(ctx, rest.Request{Method: http.MethodGet, Path: c.InCluster(id, "namespaces").ObjectPath("default"), Within: rest.CacheLag})
	e := rest.AsError(err)
	return e.Code == "ClusterUnavailable" && strings.HasSuffix(e.Message, fmt.Sprintf("management.cattle.io %q not found", id))
}

// UnlessClusterGone ends the retries of a request into a cluster that has been deleted, or that shuts this user out.
func (col Collection) UnlessClusterGone(ctx context.Context, err error) error {
	e := rest.AsError(err)
	// The proxy answers a user who may not see the cluster with an empty 401.
	shutOut := e.Status == http.StatusUnauthorized && !e.Structured
	if col.ClusterID == "" || !e.ClusterAway() && !shutOut {
		return err
	}
	var clusterErr error
	_ = col.Clients.Retry(ctx, rest.Rules{}, func() error {
		_, clusterErr = col.Clients.lookAtCluster(ctx, col.ClusterID)
		return clusterErr
	})
	switch {
	case errors.Is(clusterErr, ErrGone):
		return clusterErr
	case shutOut && rest.AsError(clusterErr).Refused(http.StatusUnauthorized):
		// The token itself is refused, which only this answer explains.
		return rest.Final{Err: clusterErr}
	case shutOut && rest.AsError(clusterErr).Refused(http.StatusForbidden):
		return rest.Final{Err: fmt.Errorf("%w, who is no member of its cluster %q", ErrHidden, col.ClusterID)}
	}
	return err
}

// downstream is nil for a collection that needs no downstream cluster.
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
			record, err := col.Clients.lookAtCluster(ctx, col.ClusterID)
			if errors.Is(err, ErrGone) {
				return false, err
			}
			return record.Condition("Connected").String("status") != "False" && col.Clients.apiServerAnswers(ctx, col.ClusterID), nil
		}
	}
	return cluster
}

// apiServerPatience is how long a cluster's API server has to say its version, before it counts as frozen.
const apiServerPatience = 5 * time.Second

// apiServerAnswers checks a cluster whose agent is connected, since Rancher's record does not show a frozen API server.
// A "no" stands for CacheLag, so that the cluster's resources do not each wait for it.
func (c *Clients) apiServerAnswers(ctx context.Context, id string) bool {
	silent := &c.server.Load().silentSince
	if value, known := silent.Load(id); known {
		if since, _ := value.(time.Time); time.Since(since) < rest.CacheLag {
			return false
		}
	}
	_, err := c.Send(ctx, rest.Request{Method: http.MethodGet, Path: rest.Path("k8s", "clusters", id, "version"), Within: apiServerPatience})
	if ctx.Err() == nil && (rest.AsError(err).ClusterAway() || rest.Unanswered(err)) {
		silent.Store(id, time.Now())
		return false
	}
	return true
}

// wentWithCluster settles a refusal to show an object, if its cluster has been deleted.
func (col Collection) wentWithCluster(ctx context.Context, id string) bool {
	if col.ClusterOf == nil {
		return false
	}
	owner := col.ClusterOf(id)
	if owner == "" || owner == "local" {
		return false
	}
	_, err := col.Clients.lookAtCluster(ctx, owner)
	return errors.Is(err, ErrGone)
}
