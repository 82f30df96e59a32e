package shared

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// clusterAwayError is the failure of a request into a downstream cluster that Rancher cannot reach.
type clusterAwayError struct{ error }

func (e clusterAwayError) Unwrap() error { return e.error }

// outageGap is several pauses: a cluster that has not failed for so long has been back, or has not been tried.
const outageGap = 4 * longestPause

// outages times each downstream cluster's absence once for all calls. If each call had its own
// time, the resources of one dead cluster would fill Terraform's few parallel slots again and again.
type outages struct {
	mu        sync.Mutex
	byCluster map[string]outage
}

type outage struct{ since, last time.Time }

// note records that a cluster is away, and returns for how long it has been.
func (o *outages) note(cluster string) time.Duration {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.byCluster == nil {
		o.byCluster = map[string]outage{}
	}
	current, now := o.byCluster[cluster], time.Now()
	if now.Sub(current.last) > outageGap {
		current.since = now
	}
	o.byCluster[cluster] = outage{current.since, now}
	return now.Sub(current.since)
}

// unlessLongAway ends the retries of a request into a downstream cluster that has used up the caller's patience.
func (col Collection) unlessLongAway(ctx context.Context, err error) error {
	s := col.clients.server.Load()
	if s == nil || col.cluster == "local" || !AsError(err).clusterAway() {
		return err
	}
	err = clusterAwayError{err}
	patience := col.clients.patience(ctx)
	if readingOf(ctx) == refreshing {
		patience = min(cacheLag, patience)
	}
	if away := s.outages.note(col.cluster); away > patience {
		return finalError{fmt.Errorf("%w (cluster %q has been away for %s)", err, col.cluster, away.Round(firstPause))}
	}
	return err
}
