package rest

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// Downstream is a cluster that Rancher passes requests on to. Rancher holds a request for one that is disconnected or
// deleted for 14 to 40 seconds, so once a caller's patience is used up, it goes by Rancher's record of the cluster instead.
type Downstream struct {
	ID string
	// Timeout is how long the cluster may have been away, over all calls, before this one gives up.
	Timeout time.Duration
	// Connected reads that record. An error ends the call. It is nil for a request that Rancher never holds.
	Connected func(context.Context) (bool, error)
	// CutShort has the record read while the request is being held too, and not only before it starts.
	CutShort bool
}

// AwayError is the failure of a request into a downstream cluster that Rancher cannot reach.
type AwayError struct{ Err error }

func (e AwayError) Error() string { return e.Err.Error() }

func (e AwayError) Unwrap() error { return e.Err }

// route is one call's way into a cluster.
type route struct {
	Downstream
	outages *outages
}

// enter fails if other calls have used up the patience, and the cluster is still away. Otherwise it gives the call's context.
func (r route) enter(ctx context.Context) (held context.Context, leave func(), err error) {
	started := time.Now()
	if r.Connected != nil && r.outages.length(r.ID) >= r.Timeout {
		if err := r.unreachable(ctx, started); err != nil {
			return nil, nil, err
		}
	}
	if r.Connected == nil || !r.CutShort {
		return ctx, func() {}, nil
	}
	held, release := context.WithCancelCause(ctx)
	timer := time.AfterFunc(r.Timeout, func() {
		if err := r.unreachable(held, started); err != nil {
			release(err)
		}
	})
	return held, func() {
		timer.Stop()
		release(nil)
	}, nil
}

func (r route) unreachable(ctx context.Context, asked time.Time) error {
	connected, err := r.Connected(ctx)
	if connected {
		return nil
	}
	away := r.outages.note(r.ID, asked)
	if err != nil {
		return err
	}
	return Final{AwayError{fmt.Errorf("lost connection to cluster %q, which has been away for %s", r.ID, away.Round(FirstPause))}}
}

// timing adds to a review that the retries end once the cluster has been away for too long.
func (r route) timing(review func(context.Context, error) error) func(context.Context, error) error {
	return func(ctx context.Context, err error) error {
		e := AsError(err)
		if review != nil {
			err = review(ctx, err)
		}
		if !e.ClusterAway() {
			return err
		}
		switch away := r.outages.note(r.ID, e.sent); {
		case errors.As(err, &Final{}):
			return err
		case away >= r.Timeout:
			return Final{AwayError{fmt.Errorf("%w (cluster %q has been away for %s)", err, r.ID, away.Round(FirstPause))}}
		}
		return AwayError{err}
	}
}

// passed ends the outage, if the request needed the cluster.
func (r route) passed() {
	if r.Connected != nil {
		r.outages.end(r.ID)
	}
}

// outageGap is several pauses: a cluster that has not been asked for so long may have been back.
const outageGap = 4 * LongestPause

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
