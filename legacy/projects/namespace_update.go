package projects

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/wire"
)

const anotherClusterAdvice = "Put project_id back, or apply with -replace to delete the namespace, with all that it " +
	"holds, and create it in the other cluster"

func updateNamespace(ctx context.Context, call *lifecycle.Call) error {
	if inAnotherCluster(call.Prior, call.Values) {
		return followCluster(ctx, call)
	}
	// The store gets the whole quota, and not only what changed: Rancher drops the quota of a namespace that moves.
	configured := wire.Object{}
	quota := mapping.Object{"resource_quota": call.Fields["resource_quota"]}
	if err := quota.Write(configured, nil, call.Planned, true); err != nil {
		return err
	}
	store := namespaceStore(call).WithQuota(configured.Object("resourceQuota.limit"))
	namespace, err := store.Update(ctx, call.ID(), func(current wire.Object) error { return call.Write(ctx, current) })
	if namespace == nil {
		return err
	}
	return errors.Join(err, call.SaveObject(ctx, call.ID(), namespace))
}

// followCluster creates a namespace anew if it was deleted with its cluster, as when the same apply replaced the
// cluster.
func followCluster(ctx context.Context, call *lifecycle.Call) error {
	was, will := call.Prior.String("project_id"), call.Values.String("project_id")
	_, err := projects.Namespaces(call.Clients, was).Get(ctx, call.ID())
	switch {
	case err == nil:
		return fmt.Errorf("the namespace is in %q, and cannot move to project_id %q in another cluster. %s",
			was, will, anotherClusterAdvice)
	case !errors.Is(err, shared.ErrGone) && !errors.Is(err, shared.ErrClusterRemoving):
		return err
	}
	call.Prior = nil
	// The plan also holds the keys that Rancher gave the old namespace, so the configured keys are used instead.
	call.Planned["labels"] = call.Config["labels"]
	call.Planned["annotations"] = call.Config["annotations"]
	call.Op = lifecycle.OpCreate
	return behaviour.CreateOnCluster(ctx, call, clusterOf(will))
}

// inAnotherCluster reports whether project_id has changed to another cluster. That plans no replacement, which would
// delete everything in the namespace, because the incumbent has ignored such a change in existing configurations.
func inAnotherCluster(prior, planned mapping.Values) bool {
	was, will := clusterOf(prior.String("project_id")), clusterOf(planned.String("project_id"))
	return was != "" && will != "" && was != will
}

// warnOfAnotherCluster only warns, since an error would also stop a plan with -replace.
func warnOfAnotherCluster(ctx context.Context, plan *lifecycle.Plan) {
	if inAnotherCluster(plan.Prior, plan.Config) {
		shared.Warn(ctx, "A namespace cannot move to another cluster",
			"Namespace %q is in %q, so an update to project_id %q fails while it exists. %s.",
			plan.ID, plan.Prior.String("project_id"), plan.Config.String("project_id"), anotherClusterAdvice)
	}
}

// hideFailedQuota keeps a quota that failed validation out of the state, so that the next plan asks for it again.
func hideFailedQuota(_ *lifecycle.Call, namespace wire.Object) {
	if projects.QuotaFailure(namespace) != nil {
		delete(namespace, "resourceQuota")
	}
}
