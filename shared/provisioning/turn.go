package provisioning

import (
	"context"
	"fmt"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// stuckAfter is how long an operation may show no progress and no failure before a new one of its kind replaces it.
const stuckAfter = 10 * time.Minute

// awaitTurn waits until Rancher's planner can start an operation at once. In a cluster with no nodes, the operation
// would otherwise run unannounced at some later time. It could also cut short an operation that is under way.
func (s ClusterStore) awaitTurn(ctx context.Context, id string, next operation) error {
	t := &turn{clusters: s, id: id, next: next, messageSince: time.Now()}
	_, err := s.AwaitVerdict(ctx, id, nil, func(cluster wire.Object) shared.Verdict { return t.judge(ctx, cluster) })
	return err
}

// turn is the state of awaitTurn between polls.
type turn struct {
	clusters ClusterStore
	id       string
	next     operation
	// message is the planner's last message, and messageSince is when that message first appeared.
	message      string
	messageSince time.Time
}

func (t *turn) judge(ctx context.Context, cluster wire.Object) shared.Verdict {
	notThereYet := func(e *rest.Error) bool { return e.NotFound() || e.LateRights() }
	plane, err := t.clusters.controlPlanes().Read(ctx, t.id, rest.Rules{Lagging: notThereYet})
	switch {
	case rest.Transient(err):
		return shared.Verdict{Status: err.Error()}
	case err != nil:
		return shared.Verdict{Failure: fmt.Errorf("reading the cluster's control plane: %w", err)}
	case planeMessage(plane) != t.message:
		t.message, t.messageSince = planeMessage(plane), time.Now()
	}
	earlier, busy := unfinishedOperation(cluster.Object(rkePath), plane)
	if t.next == restoreOperation() && earlier != t.next {
		// A restore withdraws the other kinds of operation, which cannot finish while etcd is down.
		busy = false
	}
	if !busy && t.next.canStartIn(plane) {
		return shared.Verdict{Done: true}
	}
	// If the machines cannot be listed, the next poll tries again.
	failures, _ := t.clusters.failedNodes(ctx, cluster)
	nodeFailure := failures.blocking(t.message).asError()
	switch {
	case busy:
		return t.judgeEarlier(ctx, earlier, nodeFailure)
	case nodeFailure != nil:
		err := fmt.Errorf("the %s cannot start, because %w. %s", t.next.name, nodeFailure, nodeAdvice)
		return shared.Verdict{Failure: err}
	case isInitialized(plane):
		return shared.Verdict{Status: "the cluster is not ready, " + t.message}
	}
	return shared.Verdict{Status: "the cluster's control plane has not come up, " + t.message}
}

// judgeEarlier decides whether to wait for an unfinished operation. nodeFailure is nil unless a node has stopped it.
func (t *turn) judgeEarlier(ctx context.Context, earlier operation, nodeFailure error) shared.Verdict {
	replaceable := earlier == t.next && (earlier == certificateOperation() || earlier == restoreOperation())
	switch {
	case replaceable && (nodeFailure != nil || time.Since(t.messageSince) > stuckAfter):
		shared.ReportProgress(ctx, "An earlier %s is stuck, and this one replaces it", earlier.name)
		return shared.Verdict{Done: true}
	case nodeFailure != nil && earlier != snapshotOperation():
		err := fmt.Errorf("the %s cannot start, because %w", t.next.name, earlier.failure(t.id, nodeFailure))
		return shared.Verdict{Failure: err}
	}
	return shared.Verdict{Status: fmt.Sprintf("an earlier %s has not finished, %s", earlier.name, t.message)}
}

// canStartIn reports whether the planner would start the operation in a control plane that has no other to run.
func (op operation) canStartIn(plane wire.Object) bool {
	switch op {
	case keyOperation():
		return isInitialized(plane) && plane.Holds("Ready")
	case restoreOperation():
		// A restore is also for a cluster that has run and is down.
		return isInitialized(plane) || plane.Object("status.appliedSpec") != nil
	}
	return isInitialized(plane)
}
