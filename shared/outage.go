package shared

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"terraform-provider-rancher2/shared/rest"
)

// clusterAwayError is the failure of a request into a downstream cluster that Rancher cannot reach.
type clusterAwayError struct{ error }

func (e clusterAwayError) Unwrap() error { return e.error }

// outageGap is several pauses: a cluster that has not been asked for so long may have been back.
const outageGap = 4 * rest.LongestPause

// outages times each downstream cluster's absence once for all calls. If each call had its own
// time, the resources of one dead cluster would fill Terraform's few parallel slots again and again.
type outages struct {
	mu        sync.Mutex
	byCluster map[string]outage
}

type outage struct{ since, last time.Time }

// note records that a cluster was away from the time that it was asked until now, and returns for how long it has been.
func (o *outages) note(cluster string, asked time.Time) time.Duration {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.byCluster == nil {
		o.byCluster = map[string]outage{}
	}
	current, now := o.byCluster[cluster], time.Now()
	if asked.Sub(current.last) > outageGap {
		current.since = asked
	}
	o.byCluster[cluster] = outage{current.since, now}
	return now.Sub(current.since)
}

// length is for how long a cluster had been away when it was last asked.
func (o *outages) length(cluster string) time.Duration {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.byCluster[cluster].last.Sub(o.byCluster[cluster].since)
}

func (o *outages) end(cluster string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	delete(o.byCluster, cluster)
}

// outages is nil for a collection that needs no downstream cluster.
func (col Collection) outages() *outages {
	if s := col.clients.server.Load(); s != nil && col.cluster != "" && col.cluster != "local" {
		return &s.outages
	}
	return nil
}

// patienceWithCluster is short in a refresh, which has the state to fall back on.
func (col Collection) patienceWithCluster(ctx context.Context) time.Duration {
	if readingOf(ctx) == refreshing {
		return min(rest.CacheLag, col.clients.patience(ctx))
	}
	return col.clients.patience(ctx)
}

// unlessLongAway ends the retries of a request into a downstream cluster that has used up the caller's patience.
func (col Collection) unlessLongAway(ctx context.Context, err error) error {
	if col.outages() == nil || !AsError(err).ClusterAway() {
		return err
	}
	if away := col.outages().note(col.cluster, AsError(err).Sent); away >= col.patienceWithCluster(ctx) {
		return rest.Final{Err: clusterAwayError{fmt.Errorf("%w (cluster %q has been away for %s)", err, col.cluster, away.Round(rest.FirstPause))}}
	}
	return clusterAwayError{err}
}

// whileConnected runs a call into a downstream cluster. Rancher holds a request for one that is disconnected or
// deleted for 14 to 40 seconds. So a call asks Rancher's record of the cluster instead, once its patience is used up:
// before it starts, if other calls have done that, and else while it is being held.
func (col Collection) whileConnected(ctx context.Context, call func(context.Context) error) error {
	outages, patience, started := col.outages(), col.patienceWithCluster(ctx), time.Now()
	if outages == nil || col.needsNoAgent {
		return call(ctx)
	}
	if outages.length(col.cluster) >= patience {
		if err := col.unreachable(ctx, started); err != nil {
			return err
		}
	}
	held, release := context.WithCancelCause(ctx)
	defer release(nil)
	if readingOf(ctx) == refreshing {
		defer time.AfterFunc(patience, func() {
			if err := col.unreachable(held, started); err != nil {
				release(err)
			}
		}).Stop()
	}
	err := call(held)
	if err == nil {
		outages.end(col.cluster)
	}
	return err
}

// unreachable says so if Rancher has the cluster down as disconnected, or has it no more.
func (col Collection) unreachable(ctx context.Context, asked time.Time) error {
	cluster, err := col.clients.lookAtCluster(ctx, col.cluster)
	switch {
	case errors.Is(err, ErrGone):
		col.outages().note(col.cluster, asked)
		return err
	case cluster.Condition("Connected").String("status") == "False":
		away := col.outages().note(col.cluster, asked)
		return rest.Final{Err: clusterAwayError{fmt.Errorf("lost connection to cluster %q, which has been away for %s", col.cluster, away.Round(rest.FirstPause))}}
	}
	return nil
}
