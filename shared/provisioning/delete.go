package provisioning

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Delete implements Store. The cluster's machine configs are kept. Delete also waits for the v3 cluster to go,
// since the cluster's name is not free until then.
func (s ClusterStore) Delete(ctx context.Context, id string) error {
	s.ClusterOf = shared.AlwaysCluster(s.V3ID)
	cluster, err := s.Read(ctx, id, rest.Rules{})
	if err != nil && !shared.IsMissingOrHidden(err) {
		return err
	}
	configs, err := s.machineConfigsOf(ctx, cluster)
	if err != nil {
		return err
	}
	for _, config := range configs {
		if err := MachineConfigs(s.Clients, config.kind).pin(ctx, config.id, true); err != nil {
			return fmt.Errorf("keeping machine config %q from being deleted with the cluster: %w", config.id, err)
		}
	}
	// An owner's right to delete the records ends as soon as the cluster's deletion begins.
	if err := s.deleteSnapshotRecords(ctx, cluster); err != nil {
		return err
	}
	if err := s.Collection.Delete(ctx, id); err != nil {
		return err
	}
	if s.V3ID != "" {
		if err := clusters.Clusters(s.Clients).AwaitGone(ctx, s.V3ID, nil); err != nil {
			return err
		}
	}
	for _, config := range configs {
		// A pin that stays does no harm, so a failure here must not keep the deleted cluster in the state.
		_ = MachineConfigs(s.Clients, config.kind).pin(ctx, config.id, false)
	}
	return nil
}

// machineConfigRef is a machine config, by its kind and its id.
type machineConfigRef struct{ kind, id string }

// machineConfigsOf returns the machine configs of a cluster's pools.
// It adds the configs of the same kinds that the cluster still owns from earlier pools.
func (s ClusterStore) machineConfigsOf(ctx context.Context, cluster wire.Object) ([]machineConfigRef, error) {
	namespace := cluster.String("metadata.namespace")
	configs, kinds := map[machineConfigRef]bool{}, map[string]bool{}
	for _, ref := range referencesOf(cluster) {
		if ref.kind != secretKind && ref.kind != configMapKind {
			configs[machineConfigRef{ref.kind, namespace + "/" + ref.name}], kinds[ref.kind] = true, true
		}
	}
	for kind := range kinds {
		all, err := MachineConfigs(s.Clients, kind).ReadList(ctx, url.Values{"metadata.namespace": {namespace}})
		if err != nil && !shared.IsMissingOrHidden(err) {
			return nil, fmt.Errorf("listing the cluster's machine configs: %w", err)
		}
		for _, config := range all {
			if wire.FindBy(config.Objects("metadata.ownerReferences"), "uid", cluster.String("metadata.uid")) != nil {
				configs[machineConfigRef{kind, config.String("id")}] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(configs), func(a, b machineConfigRef) int {
		return strings.Compare(a.id, b.id)
	}), nil
}

// deleteSnapshotRecords deletes the records that would block the cluster's deletion for ever. Rancher 2.15 waits for
// the record of a snapshot in S3 to go, but that record goes only after the cluster. Deleting a record leaves its file
// alone.
func (s ClusterStore) deleteSnapshotRecords(ctx context.Context, cluster wire.Object) error {
	if cluster == nil {
		return nil
	}
	snapshots, err := s.snapshotsOf(ctx, s.ID(cluster))
	if err != nil && !shared.IsMissingOrHidden(err) {
		return err
	}
	goesWithMachine := func(snapshot wire.Object) bool {
		return wire.FindBy(snapshot.Objects("metadata.ownerReferences"), "kind", "Machine") != nil
	}
	for _, snapshot := range slices.DeleteFunc(snapshots, goesWithMachine) {
		if err := s.snapshotRecords().Delete(ctx, snapshot.String("id")); err != nil &&
			!errors.Is(err, shared.ErrGone) {
			return fmt.Errorf("deleting Rancher's record of etcd snapshot %q, which would hold up the cluster's "+
				"deletion: %w", snapshot.String("metadata.name"), err)
		}
	}
	return nil
}
