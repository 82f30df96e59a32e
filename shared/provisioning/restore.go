package provisioning

import (
	"context"
	"fmt"
	"path"
	"slices"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
)

// Rancher accepts any name as the snapshot to restore. If it has no record of that name, it treats the name as a file.
// It then stops the cluster, deletes the node's etcd data, and only afterwards finds out whether the file exists.

// Restore is a request to restore a snapshot of etcd.
type Restore struct {
	// ClusterID is the provisioning cluster's id. NewCluster is true if that cluster has yet to be created.
	ClusterID  string
	NewCluster bool
	// Name names Rancher's record of the snapshot or, with LocalFile, a file on the etcd node.
	Name      string
	LocalFile bool
	// Scope is restoreRKEConfig: what is restored besides etcd.
	Scope string
}

// RestoresSpec reports whether a restoreRKEConfig has Rancher put back settings of the cluster itself.
func RestoresSpec(scope string) bool { return scope != "" && scope != "none" }

// CheckRestore refuses a restore unless it names a good snapshot of its own cluster, or says that it names a file.
func (s ClusterStore) CheckRestore(ctx context.Context, restore Restore) error {
	snapshots, err := s.snapshotsOf(ctx, restore.ClusterID)
	if err != nil {
		return err
	}
	if restore.NewCluster {
		// The records of a cluster that is being replaced are deleted with it. A record that was made by hand has no
		// owner, and stays.
		snapshots = slices.DeleteFunc(snapshots, func(snapshot wire.Object) bool {
			return len(snapshot.Objects("metadata.ownerReferences")) > 0
		})
	}
	subject := fmt.Sprintf("the restore names the etcd snapshot %q", restore.Name)
	switch record := wire.FindBy(snapshots, "metadata.name", restore.Name); {
	case record != nil && snapshotDefect(record) != "":
		return fmt.Errorf("%s, which %s. Choose another snapshot from the data source rancher2_etcd_snapshots",
			subject, snapshotDefect(record))
	case record != nil:
		return nil
	case restore.LocalFile:
		return s.checkFileRestore(ctx, restore)
	case restore.NewCluster:
		return fmt.Errorf("%s, but cluster %q is about to be created, and starts with no snapshots. Remove the block. "+
			"To start the cluster from a file on its etcd node, set local_file = true", subject, restore.ClusterID)
	}
	usable := slices.DeleteFunc(snapshots, func(snapshot wire.Object) bool { return snapshotDefect(snapshot) != "" })
	if record := wire.FindBy(usable, "snapshotFile.name", restore.Name); record != nil {
		return fmt.Errorf("%s, which is the name of a snapshot's file. "+
			"Give the name of Rancher's record of that snapshot, %q", subject, record.String("metadata.name"))
	}
	return fmt.Errorf("%s, which is not one of the snapshots of cluster %q that this user can see. "+
		"Nothing was changed: Rancher would delete the node's etcd data, and then fail. "+
		"Take a name from the data source rancher2_etcd_snapshots. To restore a file on the etcd node of which "+
		"Rancher has no record, set local_file = true",
		subject, path.Base(restore.ClusterID))
}

// checkFileRestore checks what little can be checked for a file that Rancher has no record of.
func (s ClusterStore) checkFileRestore(ctx context.Context, restore Restore) error {
	if RestoresSpec(restore.Scope) {
		return fmt.Errorf("with local_file, restore_rke_config cannot be %q, because Rancher reads the cluster's "+
			"earlier settings from its record of a snapshot. Set restore_rke_config to \"none\"", restore.Scope)
	}
	namespace, _ := shared.SplitID(restore.ClusterID)
	record, err := s.snapshotRecords().Peek(ctx, namespace+"/"+restore.Name)
	if record != nil {
		return fmt.Errorf("the restore names %q, which Rancher would take for a snapshot of cluster %q, and not for "+
			"a file. Rename the file", restore.Name, record.String("spec.clusterName"))
	}
	return err
}

// checkRestoreRequest checks the restore that a change would start. Rancher starts one for any change to the request.
func (s ClusterStore) checkRestoreRequest(ctx context.Context, before, wanted wire.Object) error {
	op := restoreOperation()
	old, request := before.Object(op.path()), wanted.Object(op.path())
	if !op.requestedIn(wanted.Object(rkePath)) || wire.SameJSON(withoutZeroValues(old), withoutZeroValues(request)) {
		return nil
	}
	// An action's generation is far higher than any in a configuration, so only a configured restore is compared.
	configured := before.Clone()
	HideRequests(configured)
	last := configured.Int(op.path() + ".generation")
	if op.requestedIn(configured.Object(rkePath)) && request.Int("generation") <= last {
		return fmt.Errorf("the cluster has been restored since this plan was made, with generation %d. Plan again",
			last)
	}
	return s.CheckRestore(ctx, Restore{
		ClusterID:  wanted.String("metadata.namespace") + "/" + wanted.String("metadata.name"),
		NewCluster: before == nil,
		Name:       request.String("name"), LocalFile: s.RestoreLocalFile, Scope: request.String("restoreRKEConfig"),
	})
}
