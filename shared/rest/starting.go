package rest

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"time"
)

// For a few seconds after a cluster's agent or Rancher itself has started, its v1 API has no types yet.
// It then answers every request with an empty 404, which is also its answer for a type that is not installed.

// v1Path matches a request to a cluster's v1 API, and captures the root of that API and the cluster.
var v1Path = regexp.MustCompile(`^(/k8s/clusters/([^/]+)/v1)/`)

// restartWindow is how long after a sign of a restart Rancher's own v1 API may still be starting.
const restartWindow = time.Minute

// exchangeOnceStarted is exchange, except that it tells an API that is starting from one that lacks the type.
func (c Client) exchangeOnceStarted(ctx context.Context, r Request) (*Reply, error) {
	got, err := c.exchange(ctx, r)
	e, path := AsError(err), v1Path.FindStringSubmatch(r.Path)
	if Transient(err) {
		c.Server.lastTrouble.Store(time.Now().UnixNano())
	}
	if path == nil || !e.emptyNotFound() {
		return got, err
	}
	// An agent restarts without warning, but a restart of Rancher fails other requests first.
	if path[2] == "local" && time.Since(time.Unix(0, c.Server.lastTrouble.Load())) > restartWindow {
		return got, err
	}
	// An API that has started lets every user list namespaces, even a user who may see none.
	probe := Request{
		Method: http.MethodGet, Path: path[1] + "/namespaces", Query: url.Values{"limit": {"1"}}, Within: r.Within,
	}
	_, probeErr := c.exchange(ctx, probe)
	if AsError(probeErr).emptyNotFound() || Transient(probeErr) {
		e.starting = true
		e.hint = "The cluster's API has not loaded its types yet, as happens while its agent restarts"
		return nil, e
	}
	// The API may have finished starting just now. The first request was not carried out, so it is safe to repeat.
	return c.exchange(ctx, r)
}
