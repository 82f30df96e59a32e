package rest

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// Downstream is a cluster that Rancher passes requests on to. If the cluster is disconnected or deleted, Rancher holds
// each request for 14 to 40 seconds. So once Timeout has passed, a call first checks Rancher's record of the cluster.
type Downstream struct {
	ID string
	// Timeout is how long the cluster may have been unreachable, counted over all calls, before this call gives up.
	Timeout time.Duration
	// Connected reads the cluster's record, and its error ends the call. It is nil for a request that needs no agent.
	Connected func(context.Context) (bool, error)
	// CutShort also reads the record while Rancher is holding the request, and cancels the request if need be.
	CutShort bool
}

// AwayError is the failure of a request into a downstream cluster that Rancher cannot reach.
type AwayError struct{ Err error }

func (e AwayError) Error() string { return e.Err.Error() }

func (e AwayError) Unwrap() error { return e.Err }

// route is one call's view of a downstream cluster and its outage.
type route struct {
	Downstream
	outages *outages
}

// enter fails if earlier calls have used up the timeout and the cluster is still unreachable.
// Otherwise it returns the context for the call.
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
	err = fmt.Errorf("lost connection to cluster %q, which has been away for %s: "+
		"check the cluster and its cattle-cluster-agent, then try again", r.ID, away.Round(FirstPause))
	return Final{AwayError{err}}
}

// timing wraps a Rules.Review, so that the retries end once the cluster has been unreachable for too long.
func (r route) timing(review func(context.Context, error) error) func(context.Context, error) error {
	return func(ctx context.Context, err error) error {
		e := AsError(err)
		if review != nil {
			err = review(ctx, err)
		}
		if !e.ClusterAway() {
			return err
		}
		away := r.outages.note(r.ID, e.sent)
		switch {
		case errors.As(err, &Final{}):
			return err
		case away >= r.Timeout:
			return Final{
				AwayError{fmt.Errorf("%w (cluster %q has been away for %s)", err, r.ID, away.Round(FirstPause))},
			}
		}
		return AwayError{err}
	}
}

// passed ends the outage after a successful request, unless that request did not need the cluster's agent.
func (r route) passed() {
	if r.Connected != nil {
		r.outages.end(r.ID)
	}
}

// outageGap separates two outages. A cluster that nobody has asked for so long may have been reachable meanwhile.
const outageGap = 4 * LongestPause

// outages times each cluster's outage once for all calls. If each call had a timer of its own, the resources of one
// dead cluster would fill Terraform's few parallel slots again and again.
type outages struct {
	mu        sync.Mutex
	byCluster map[string]outage
}

type outage struct{ since, last time.Time }

// note records that a cluster was unreachable from the time asked until now, and returns the outage's length.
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

// length is how long a cluster had been unreachable when it was last asked.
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
