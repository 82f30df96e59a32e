package provisioning

import (
	"context"
	"slices"

	"github.com/rancher/wrangler/v3/pkg/name"

	"terraform-provider-rancher2/shared/wire"
)

const poolsPath = "spec.rkeConfig.machinePools"

func poolNamed(cluster wire.Object, name string) wire.Object {
	return wire.FindBy(cluster.Objects(poolsPath), "name", name)
}

// changedPools names the pools that were added, changed or removed.
func (r *rollout) changedPools(cluster wire.Object) []string {
	var names []string
	for _, pool := range slices.Concat(cluster.Objects(poolsPath), r.before.Objects(poolsPath)) {
		name := pool.String("name")
		if !slices.Contains(names, name) && !wire.SameJSON(poolNamed(cluster, name), poolNamed(r.before, name)) {
			names = append(names, name)
		}
	}
	return names
}

// poolSettled reports whether a pool has the machines that its spec asks for. It reads the pool's machine deployment,
// since the control plane knows only the machines that exist already.
func (r *rollout) poolSettled(ctx context.Context, cluster wire.Object, poolName string, overdue bool) (bool, error) {
	id := cluster.String("metadata.namespace") + "/" + name.SafeConcatName(cluster.String("metadata.name"), poolName)
	deployment, err := r.clusters.Clients.Kubernetes("local", "cluster.x-k8s.io.machinedeployments").Peek(ctx, id)
	pool, wanted, status := poolNamed(cluster, poolName), deployment.Int("spec.replicas"), deployment.Object("status")
	switch {
	case err != nil:
		return false, err
	case pool == nil && deployment != nil:
		return false, nil
	case pool.Bool("paused"):
		return true, nil
	case deployment == nil:
		return r.poolHasItsMachines(ctx, cluster, poolName, overdue)
	case pool["quantity"] != nil && pool["autoscalingMaxSize"] == nil && pool.Int("quantity") != wanted:
		return false, nil
	}
	// Cluster API's v1beta2 has renamed updatedReplicas.
	current := max(status.Int("upToDateReplicas"), status.Int("updatedReplicas"))
	return status.Int("observedGeneration") >= deployment.Int("metadata.generation") &&
		status.Int("replicas") == wanted && current == wanted && status.Int("readyReplicas") == wanted, nil
}

// poolHasItsMachines counts a pool's machines. It is for a pool that was removed, and for a user who may not read the
// machine deployment.
func (r *rollout) poolHasItsMachines(
	ctx context.Context, cluster wire.Object, poolName string, overdue bool,
) (bool, error) {
	machines, err := r.clusters.machinesOf(ctx, cluster)
	inPool := 0
	for _, machine := range machines {
		if machine.StringMap("metadata.labels")["rke.cattle.io/rke-machine-pool-name"] == poolName {
			inPool++
		}
	}
	pool := poolNamed(cluster, poolName)
	if pool == nil {
		return inPool == 0, err
	}
	countable := len(machines) > 0 && pool["quantity"] != nil && pool["autoscalingMaxSize"] == nil
	// A count cannot show that machines are about to be replaced, so the wait also gives the planner time to begin
	// that.
	return (!countable || inPool == pool.Int("quantity")) && (overdue || r.plane == nil), err
}
