package shared

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/rancher/wrangler/v3/pkg/name"

	"terraform-provider-rancher2/shared/rest"
)

const (
	poolsPath = "spec.rkeConfig.machinePools"
	// generated is the condition of the controller that turns a spec into a control plane and machine deployments.
	generated = "RKECluster"
	// specAnnotation holds, on a control plane, the whole spec that it was made from.
	specAnnotation = "rke.cattle.io/cluster-spec"
	// rolloutStart bounds the wait for the first sign of a change. One that only respells the spec gives none.
	rolloutStart = 30 * time.Second
)

// rollout follows a change to a provisioning cluster's spec. The cluster's own condition Updated cannot:
// Rancher copies it from the control plane before handing that the change, so it starts as the old True.
type rollout struct {
	clients *Clients
	id      string
	// before and plane are the cluster and its control plane from before the change. plane is nil if it tells nothing.
	before, plane Object

	// seen is when Rancher was first known to have seen the change.
	seen time.Time
	// dipped is set once Updated has been other than True, and settled by a look that found nothing to wait for.
	dipped, settled bool
}

// beginRollout is called before the change is written.
func (s ProvisioningClusters) beginRollout(ctx context.Context, before Object) (*rollout, error) {
	r := &rollout{clients: s.clients, id: s.ID(before), before: before}
	if len(before.Objects(poolsPath)) == 0 {
		return r, nil
	}
	plane, err := r.controlPlanes().get(ctx, r.id, rest.Rules{})
	if err != nil && !outOfSight(err) {
		return nil, fmt.Errorf("reading the cluster's control plane: %w", err)
	}
	if plane.Object("status.appliedSpec") != nil {
		r.plane = plane
	}
	return r, nil
}

func (r *rollout) controlPlanes() Collection {
	return r.clients.Kubernetes("local", "rke.cattle.io.rkecontrolplanes")
}

// outOfSight reports whether an object is missing, or hidden from this user.
func outOfSight(err error) bool {
	e := AsError(err)
	return e.NotFound() || e.UnknownType() || e.Refused(http.StatusForbidden)
}

// look reads once, since the wait comes again. It returns nil for what is out of sight.
func (r *rollout) look(ctx context.Context, col Collection, id string) (Object, error) {
	got, err := r.clients.send(ctx, rest.Request{Method: http.MethodGet, Path: col.objectPath(id), Expect: col.is(id)})
	switch {
	case outOfSight(err):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return got.Object, nil
}

func (r *rollout) judge(ctx context.Context, cluster Object) verdict {
	v, again := r.progress(ctx, cluster), r.settled
	// The control plane gets a change a moment before the machine deployments do, so one look is not enough.
	r.settled = v.done
	v.done = v.done && again
	return v
}

func (r *rollout) progress(ctx context.Context, cluster Object) verdict {
	if cluster.Int("status.observedGeneration") < cluster.Int("metadata.generation") {
		return verdict{}
	}
	if r.seen.IsZero() {
		r.seen = time.Now()
	}
	overdue := time.Since(r.seen) > min(rolloutStart, r.clients.config().Timeout)
	// With no control plane in sight, only a new failure is taken for this change's.
	if failed := conditionVerdict(cluster, generated); failed.trouble != nil &&
		(r.plane != nil || cluster.Condition(generated).String("message") != r.before.Condition(generated).String("message")) {
		return failed
	}
	updated := conditionVerdict(cluster, "Updated")
	r.dipped = r.dipped || !updated.done
	// A cluster that has lost its last pool never is Updated again.
	hasPools := len(cluster.Objects(poolsPath)) > 0
	if hasPools && !updated.done {
		return updated
	}
	done, err := true, error(nil)
	if hasPools {
		done, err = r.planeApplied(ctx, overdue)
	}
	for _, pool := range r.changedPools(cluster) {
		if done && err == nil {
			done, err = r.poolSettled(ctx, cluster, pool, overdue)
		}
	}
	if rest.Transient(err) {
		return verdict{}
	}
	return verdict{done: done && err == nil, trouble: err}
}

// planeApplied does not go by observedGeneration, which a controller sets before the planner has run.
func (r *rollout) planeApplied(ctx context.Context, overdue bool) (bool, error) {
	if r.plane == nil {
		return r.dipped || overdue, nil
	}
	plane, err := r.look(ctx, r.controlPlanes(), r.id)
	if plane == nil {
		return r.dipped || overdue, err
	}
	applied := plane.Get("status.appliedSpec")
	moved := !SameJSON(applied, r.plane.Get("status.appliedSpec"))
	if plane.Int("metadata.generation") == r.plane.Int("metadata.generation") {
		// A change to the pools alone shows only here.
		moved = plane.StringMap("metadata.annotations")[specAnnotation] != r.plane.StringMap("metadata.annotations")[specAnnotation]
	}
	return (moved || overdue) && plane.Holds("Ready") && SameJSON(pruned(plane["spec"]), pruned(applied)), nil
}

// pruned leaves out what Go's types may write as a zero in one place and omit in another.
func pruned(value any) any {
	if list := AsList(value); list != nil {
		items := make([]any, len(list))
		for i, item := range list {
			items[i] = pruned(item)
		}
		return items
	}
	object := AsObject(value)
	if object == nil {
		return value
	}
	kept := Object{}
	for key, member := range object {
		if member = pruned(member); !IsZero(member) {
			kept[key] = member
		}
	}
	return kept
}

func poolNamed(cluster Object, name string) Object {
	return named(cluster.Objects(poolsPath), "name", name)
}

// named returns the object of a list whose key has this value, or nil.
func named(list []Object, key, value string) Object {
	if i := slices.IndexFunc(list, func(object Object) bool { return object.String(key) == value }); i >= 0 {
		return list[i]
	}
	return nil
}

// changedPools names the pools that were added, changed or removed.
func (r *rollout) changedPools(cluster Object) []string {
	var names []string
	for _, pool := range slices.Concat(cluster.Objects(poolsPath), r.before.Objects(poolsPath)) {
		if name := pool.String("name"); !slices.Contains(names, name) && !SameJSON(poolNamed(cluster, name), poolNamed(r.before, name)) {
			names = append(names, name)
		}
	}
	return names
}

// poolSettled looks at a pool's machine deployment. The control plane learns of a machine only once that exists.
func (r *rollout) poolSettled(ctx context.Context, cluster Object, poolName string, overdue bool) (bool, error) {
	id := cluster.String("metadata.namespace") + "/" + name.SafeConcatName(cluster.String("metadata.name"), poolName)
	deployment, err := r.look(ctx, r.clients.Kubernetes("local", "cluster.x-k8s.io.machinedeployments"), id)
	pool, wanted, status := poolNamed(cluster, poolName), deployment.Int("spec.replicas"), deployment.Object("status")
	switch {
	case err != nil:
		return false, err
	case pool == nil:
		return deployment == nil, nil
	case pool.Bool("paused"):
		return true, nil
	case deployment == nil:
		return overdue || r.plane == nil, nil
	case pool["quantity"] != nil && pool["autoscalingMaxSize"] == nil && pool.Int("quantity") != wanted:
		return false, nil
	}
	// Cluster API's v1beta2 has renamed updatedReplicas.
	current := max(status.Int("upToDateReplicas"), status.Int("updatedReplicas"))
	return status.Int("observedGeneration") >= deployment.Int("metadata.generation") &&
		status.Int("replicas") == wanted && current == wanted && status.Int("readyReplicas") == wanted, nil
}
