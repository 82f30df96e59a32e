package clusters

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/wire"
)

// The state of an imported EKS, AKS or GKE cluster holds the pools that its configuration names. All others are left
// alone.

const (
	eksGroups = "eks_config_v2.0.node_groups"

	// notePools says whether a resource's pools were found by an import or applied. A state without the note comes from
	// rancher/rancher2, which ignored node_pools of an imported AKS or GKE cluster. Those are then never sent, since
	// they would reshape live pools.
	notePools    = "pools"
	poolsFound   = "found"
	poolsApplied = "applied"
	// noteRemovedPools names the pools that an apply has removed, and that Rancher's view of the cloud still shows.
	noteRemovedPools = "removed_pools"
)

// importedPools returns the block of an imported cluster and the path of its pools, or "" for any other cluster.
func importedPools(values mapping.Values) (block, path string) {
	for block, pools := range map[string]string{
		"eks_config_v2": "node_groups", "aks_config_v2": "node_pools", "gke_config_v2": "node_pools",
	} {
		if values.Bool(block + ".0.imported") {
			return block, block + ".0." + pools
		}
	}
	return "", ""
}

func poolNames(values mapping.Values, path string) []string {
	var names []string
	for _, pool := range values.Objects(path) {
		names = append(names, pool.String("name"))
	}
	return names
}

func viewCluster(call *lifecycle.Call, cluster wire.Object) {
	if _, path := importedPools(call.Values); path != "" {
		clusters.HideOtherPools(cluster, poolNames(call.Values, path))
	}
}

// createCluster imports a cluster in two steps. It sends the pools only once Rancher knows the cluster's existing
// pools.
func createCluster(ctx context.Context, call *lifecycle.Call) error {
	block, path := importedPools(call.Planned)
	if path == "" || wire.IsZero(call.Planned.Get(path)) {
		return call.CreateObject(ctx)
	}
	first, second := *call, *call
	first.Planned = call.Planned.Clone()
	first.Planned.Object(block + ".0").Delete(path[len(block+".0."):])
	second.Op, second.Prior = lifecycle.OpUpdate, first.Planned

	clusters, body := clusters.Clusters(call.Clients), wire.Object{}
	if err := first.Write(ctx, body); err != nil {
		return err
	}
	cluster, err := clusters.Create(ctx, body)
	if cluster == nil {
		return err
	}
	if err == nil {
		var withPools wire.Object
		withPools, err = writeCluster(ctx, &second, clusters.ID(cluster))
		if withPools != nil {
			cluster = withPools
		}
	}
	return errors.Join(err, call.SaveObject(ctx, clusters.ID(cluster), cluster))
}

func updateCluster(ctx context.Context, call *lifecycle.Call) error {
	cluster, err := writeCluster(ctx, call, call.ID())
	if cluster == nil {
		return err
	}
	return errors.Join(err, call.SaveObject(ctx, call.ID(), cluster))
}

// writeCluster sends the change from a call's prior values to its planned ones.
func writeCluster(ctx context.Context, call *lifecycle.Call, id string) (wire.Object, error) {
	clusters := clusters.Clusters(call.Clients)
	_, path := importedPools(call.Prior)
	if path == "" {
		return clusters.Update(ctx, id, func(current wire.Object) error { return call.Write(ctx, current) })
	}
	held := poolNames(call.Prior, path)
	clusters.HeldPools = slices.Concat(held, call.Notes.Strings(noteRemovedPools))
	clusters.WantedPools = slices.DeleteFunc(poolNames(call.Planned, path), func(name string) bool {
		return slices.Contains(held, name)
	})

	var unwritten []string
	cluster, err := clusters.Update(ctx, id, func(current wire.Object) error {
		var adjusted *lifecycle.Call
		adjusted, unwritten = takeOverPools(call, current)
		return adjusted.Write(ctx, current)
	})
	if cluster != nil {
		noteUnwritten(call, unwritten)
	}
	return cluster, err
}

func notePoolsOf(call *lifecycle.Call, cluster wire.Object, values mapping.Values) {
	_, path := importedPools(values)
	if path == "" {
		return
	}
	had, has := poolNames(call.Prior, path), poolNames(values, path)
	switch {
	case call.Op == lifecycle.OpCreate,
		call.Op == lifecycle.OpUpdate && call.Notes[notePools] != nil && len(call.Config.Objects(path)) > 0:
		call.Notes[notePools] = poolsApplied
	case call.Op == lifecycle.OpRead && call.Prior.String("name") == "":
		call.Notes[notePools] = poolsFound
	}
	inCloud := clusters.PoolsInCloud(cluster)
	removed := slices.DeleteFunc(slices.Concat(had, call.Notes.Strings(noteRemovedPools)), func(name string) bool {
		return slices.Contains(has, name) || !slices.Contains(inCloud, name)
	})
	delete(call.Notes, noteRemovedPools)
	if len(removed) > 0 {
		call.Notes.Set(noteRemovedPools, removed)
	}
}

// leavePools returns the path of an imported AKS or GKE cluster's pools, if the plan must leave them unchanged.
func leavePools(prior, config mapping.Values, notes wire.Object) []string {
	block, path := importedPools(prior)
	how := notes.String(notePools)
	switch {
	case path == "", path == eksGroups, config.Object(block+".0") == nil:
	case how == "", how == poolsFound && wire.IsZero(config.Get(path)):
		return []string{path}
	}
	return nil
}

func warnOfUnsentPools(ctx context.Context, plan *lifecycle.Plan) {
	block, path := importedPools(plan.Prior)
	if path == "" || path == eksGroups || len(plan.Config.Objects(path)) == 0 || plan.Changes(path) {
		return
	}
	if plan.Fields[block].Fields.Changed("node_pools", plan.Prior.Object(block+".0"), plan.Config.Object(block+".0")) {
		shared.Warn(ctx, "node_pools is held back, to keep the live pools",
			"The state of %q comes from a provider that ignored the node_pools of an imported cluster, so node_pools "+
				"is not sent now. To have node_pools take effect, run `terraform state rm` on the cluster, import it "+
				"again, and read the plan.", plan.ID)
	}
}
