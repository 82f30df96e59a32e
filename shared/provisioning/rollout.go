package provisioning

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

const (
	// specCondition is the condition of the controller that turns a spec into a control plane and machine deployments.
	specCondition = "RKECluster"
	// specAnnotation is on a control plane, and holds the whole cluster spec that the control plane was made from.
	specAnnotation = "rke.cattle.io/cluster-spec"
	// rolloutStart limits the wait for the first sign of a change. A change that only respells the spec gives no sign.
	rolloutStart = 30 * time.Second
	// recoveryHold is how long a cluster must stay ready after a node had failed. When a failed change is
	// reverted, Rancher counts the node as done until its agent starts on the earlier plan again.
	recoveryHold = 10 * time.Second
)

// rolloutEnd says how far a rollout is followed.
type rolloutEnd int

const (
	// untilApplied waits until every node has the whole spec.
	untilApplied rolloutEnd = iota
	// untilOperationsFinish waits only for the requested operations, which a node that has yet to join does not hold
	// up.
	untilOperationsFinish
)

// rolloutEnd returns how far an action that requests the operation follows the rollout.
func (op operation) rolloutEnd() rolloutEnd {
	if op == snapshotOperation() {
		return untilOperationsFinish
	}
	return untilApplied
}

// rollout follows a change to a provisioning cluster's spec. The cluster's condition Updated is not enough for that:
// Rancher copies it from the control plane before the control plane has the change, so at first it is still True.
type rollout struct {
	clusters ClusterStore
	id       string
	until    rolloutEnd
	// before and plane are the cluster and its control plane from before the change.
	// plane is nil if this user may not read the control plane, or if the cluster has never run.
	before, plane wire.Object
	// requested are the operations that the change starts.
	requested []operation
	nodes     *nodeWatch
	snapshot  *snapshotWatch

	// seen is when Rancher was first known to have seen the change.
	// readySince is when the polls began to find nothing left to wait for.
	seen, readySince time.Time
	// sawUpdating is set once the condition Updated has been other than True.
	sawUpdating bool
	// postponed is set when the cluster turns out to have no nodes that could take the change.
	postponed bool
}

// beginRollout records the state of things before a change is written.
func (s ClusterStore) beginRollout(
	ctx context.Context, before, wanted wire.Object, until rolloutEnd,
) (*rollout, error) {
	r := &rollout{clusters: s, id: s.ID(before), until: until, before: before, nodes: &nodeWatch{clusters: s}}
	r.requested = slices.DeleteFunc(operations(), func(op operation) bool { return !op.startedBy(before, wanted) })
	plane, err := s.controlPlanes().Read(ctx, r.id, rest.Rules{})
	if err != nil && !shared.IsMissingOrHidden(err) {
		return nil, fmt.Errorf("reading the cluster's control plane: %w", err)
	}
	if plane.Object("status.appliedSpec") != nil || isInitialized(plane) && len(r.requested) > 0 {
		r.plane = plane
	}
	if err := r.nodes.noteEarlierFailures(ctx, before); err != nil {
		return nil, err
	}
	if r.plane != nil && slices.Contains(r.requested, snapshotOperation()) {
		r.snapshot, err = s.watchSnapshots(ctx, r.id)
		return r, err
	}
	return r, nil
}

func (s ClusterStore) controlPlanes() shared.Collection {
	return s.Clients.Kubernetes("local", "rke.cattle.io.rkecontrolplanes")
}

func hasPools(cluster wire.Object) bool { return len(cluster.Objects(poolsPath)) > 0 }

// plannerMessage is what Rancher's planner says that it is waiting for.
func plannerMessage(cluster wire.Object) string {
	return cluster.Condition("Updated").String("message")
}

// lacksNodes reports whether the planner has not begun, or waits for nodes to be registered.
func lacksNodes(cluster wire.Object) bool {
	message := plannerMessage(cluster)
	return cluster.Condition("Updated") == nil || strings.HasPrefix(message, "waiting for at least one") ||
		message == "waiting for infrastructure ready"
}

// isPaused reports whether the planner does nothing because the cluster is paused, as an unfinished operation leaves
// it.
func isPaused(cluster wire.Object) bool {
	return strings.HasSuffix(plannerMessage(cluster), "is paused")
}

// isInitialized reports whether a control plane has come up. Rancher 2.14 has moved the field.
func isInitialized(plane wire.Object) bool {
	return plane.Bool("status.initialized") || plane.Bool("status.initialization.controlPlaneInitialized")
}

// hadRun reports whether the cluster's nodes had applied a spec before this change.
func (r *rollout) hadRun() bool { return r.plane != nil || r.before.Holds("Updated") }

// await follows the written change to its end, and returns the last copy of the cluster that it saw.
func (r *rollout) await(ctx context.Context, cluster wire.Object) (wire.Object, error) {
	// Nodes join a new cluster without pools later, perhaps in this very apply.
	if !r.hadRun() && !hasPools(r.before) && !hasPools(cluster) {
		return r.clusters.WithoutMarker(cluster), nil
	}
	for _, op := range r.requested {
		shared.ReportProgress(ctx, "Asked for the %s of cluster %q", op.name, r.id)
	}
	cluster, err := r.clusters.AwaitVerdict(ctx, r.id, cluster, func(cluster wire.Object) shared.Verdict {
		return r.judge(ctx, cluster)
	})
	switch {
	case errors.Is(err, shared.ErrTimeout), err != nil && ctx.Err() != nil:
		return cluster, fmt.Errorf("%w. Rancher carries on with the change, which you can follow under "+
			"Cluster Management", err)
	case err != nil:
		return cluster, err
	case r.postponed:
		shared.Warn(ctx, "The cluster has no nodes to take the change",
			"Rancher has stored the change to cluster %q, and carries it out once nodes have joined. Rancher says: %s.",
			r.id, plannerMessage(cluster))
		return cluster, nil
	case r.snapshot != nil:
		if err := r.snapshot.await(ctx, cluster); err != nil {
			return cluster, err
		}
	}
	for _, op := range r.requested {
		shared.ReportProgress(ctx, "The %s has finished", op.name)
	}
	return cluster, nil
}

func (r *rollout) judge(ctx context.Context, cluster wire.Object) shared.Verdict {
	v := r.progress(ctx, cluster)
	if rest.Transient(v.Trouble) {
		v = shared.Verdict{Status: v.Trouble.Error()}
	}
	switch {
	case !v.Done:
		r.readySince = time.Time{}
	case r.readySince.IsZero():
		// The control plane gets a change a moment before the machine deployments do, so one good poll is not enough.
		r.readySince, v.Done = time.Now(), false
	case r.nodes.recovering:
		v.Done = time.Since(r.readySince) >= recoveryHold
	}
	return v
}

func (r *rollout) progress(ctx context.Context, cluster wire.Object) shared.Verdict {
	if cluster.Int("status.observedGeneration") < cluster.Int("metadata.generation") {
		return shared.Verdict{}
	}
	if r.seen.IsZero() {
		r.seen = time.Now()
	}
	overdue := time.Since(r.seen) > min(rolloutStart, r.clusters.Clients.Config().Timeout)
	// If the control plane cannot be read, only a failure with a new message is blamed on this change.
	if failed := shared.ConditionVerdict(cluster, specCondition); failed.Trouble != nil &&
		(r.plane != nil ||
			cluster.Condition(specCondition).String("message") != r.before.Condition(specCondition).String("message")) {
		return failed
	}
	r.sawUpdating = r.sawUpdating || !cluster.Holds("Updated")
	// A cluster that has lost its last pool never gets the condition Updated again.
	if hasPools(cluster) || !hasPools(r.before) {
		if v := r.planeProgress(ctx, cluster, overdue); !v.Done {
			return v
		}
	}
	for _, pool := range r.changedPools(cluster) {
		if done, err := r.poolSettled(ctx, cluster, pool, overdue); !done || err != nil {
			return shared.Verdict{Trouble: err}
		}
	}
	return shared.Verdict{Done: true}
}

// planeProgress judges the planner's part of the change.
func (r *rollout) planeProgress(ctx context.Context, cluster wire.Object, overdue bool) shared.Verdict {
	var plane wire.Object
	if r.plane != nil && (len(r.requested) > 0 || cluster.Holds("Updated")) {
		var err error
		plane, err = r.clusters.controlPlanes().Peek(ctx, r.id)
		if err != nil {
			return shared.Verdict{Trouble: err}
		}
	}
	if !hasPools(cluster) && lacksNodes(cluster) {
		r.postponed = true
		return shared.Verdict{Done: true}
	}
	r.postponed = false
	if r.plane != nil {
		if v := r.operationsProgress(ctx, cluster, plane); !v.Done || r.until == untilOperationsFinish {
			return v
		}
	}
	updated := shared.ConditionVerdict(cluster, "Updated")
	switch {
	case updated.Trouble != nil:
		return updated
	case !updated.Done:
		return r.nodes.judge(ctx, cluster, nodeAdvice)
	case plane == nil:
		return shared.Verdict{Done: r.sawUpdating || overdue}
	}
	return shared.Verdict{Done: r.planeApplied(plane, overdue)}
}

// operationsProgress is done once the planner has finished each requested operation.
func (r *rollout) operationsProgress(ctx context.Context, cluster, plane wire.Object) shared.Verdict {
	for _, op := range r.requested {
		phase := op.phase(plane, cluster.Int(op.path()+".generation"))
		switch phase {
		case op.lastPhase:
			continue
		case failedPhase:
			return shared.Verdict{Failure: op.failure(r.id,
				fmt.Errorf("its phase is Failed, and Rancher says %q", planeMessage(plane)))}
		case "":
			phase = "Requested"
		}
		v := r.nodes.judge(ctx, cluster, "")
		if v.Failure != nil {
			v.Failure = op.failure(r.id, v.Failure)
		}
		if updated := shared.ConditionVerdict(cluster, "Updated"); updated.Trouble != nil {
			v.Trouble = updated.Trouble
		}
		v.Status = strings.TrimSuffix(fmt.Sprintf("the %s is in phase %s: %s", op.name, phase, planeMessage(plane)),
			": ")
		return v
	}
	return shared.Verdict{Done: true}
}

// planeApplied reports whether the planner has applied the change. observedGeneration cannot tell,
// since a controller sets that before the planner has run.
func (r *rollout) planeApplied(plane wire.Object, overdue bool) bool {
	applied := plane.Get("status.appliedSpec")
	// A change that is reverted before it was applied leaves the applied spec as it was.
	moved := !wire.SameJSON(applied, r.plane.Get("status.appliedSpec")) || !r.plane.Holds("Ready")
	if plane.Int("metadata.generation") == r.plane.Int("metadata.generation") {
		// A change to the pools alone shows only here.
		moved = plane.StringMap("metadata.annotations")[specAnnotation] !=
			r.plane.StringMap("metadata.annotations")[specAnnotation]
	}
	return (moved || overdue) && plane.Holds("Ready") &&
		wire.SameJSON(withoutZeroValues(plane["spec"]), withoutZeroValues(applied))
}

// withoutZeroValues returns a copy without zero values. Rancher's Go types write some zeros in one place and omit them
// in another.
func withoutZeroValues(value any) any {
	if list := wire.AsList(value); list != nil {
		items := make([]any, len(list))
		for i, item := range list {
			items[i] = withoutZeroValues(item)
		}
		return items
	}
	object := wire.AsObject(value)
	if object == nil {
		return value
	}
	kept := wire.Object{}
	for key, member := range object {
		member = withoutZeroValues(member)
		if !wire.IsZero(member) {
			kept[key] = member
		}
	}
	return kept
}
