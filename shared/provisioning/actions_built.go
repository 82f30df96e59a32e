package provisioning

import (
	"context"
	"fmt"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// builtCluster is the Operator of a cluster that Rancher builds. It writes requests into the cluster's spec.
type builtCluster struct {
	store ClusterStore
	id    string
	// found is the provisioning cluster as it was when the action began.
	found wire.Object
}

func (b builtCluster) Snapshots(ctx context.Context) ([]wire.Object, error) {
	return b.store.restorableSnapshots(ctx, b.id)
}

func (b builtCluster) TakeSnapshot(ctx context.Context) error {
	_, err := b.operate(ctx, snapshotOperation(), wire.Object{})
	return err
}

func (b builtCluster) CheckRestore(ctx context.Context, restore Restore) error {
	restore.ClusterID = b.id
	return b.store.CheckRestore(ctx, restore)
}

func (b builtCluster) RestoreSnapshot(ctx context.Context, restore Restore) error {
	if err := b.CheckRestore(ctx, restore); err != nil {
		return err
	}
	b.store.RestoreLocalFile = restore.LocalFile
	request := wire.WithoutZeros(wire.Object{"name": restore.Name, "restoreRKEConfig": restore.Scope})
	restored, err := b.operate(ctx, restoreOperation(), request)
	if err == nil && RestoresSpec(restore.Scope) {
		shared.Warn(ctx, "The restore has put back settings of the cluster",
			"Cluster %q now has the Kubernetes version %s and, with restore_rke_config = \"all\", the other settings "+
				"of the snapshot. The next apply of its rancher2_cluster_v2 changes them again, "+
				"unless you write them into the configuration first.", b.id, restored.String("spec.kubernetesVersion"))
	}
	return err
}

func (b builtCluster) RotateCertificates(ctx context.Context, services []string) error {
	request := wire.Object{}
	if len(services) > 0 {
		request.Set("services", services)
	}
	_, err := b.operate(ctx, certificateOperation(), request)
	return err
}

func (b builtCluster) RotateEncryptionKeys(ctx context.Context) error {
	_, err := b.operate(ctx, keyOperation(), wire.Object{})
	return err
}

func (b builtCluster) WithdrawKeyRotation(ctx context.Context) error {
	plane, err := b.store.controlPlanes().Read(ctx, b.id, rest.Rules{})
	if err != nil {
		return fmt.Errorf("reading the cluster's control plane: %w", err)
	}
	op := keyOperation()
	if !op.unfinished(b.found.Object(rkePath), plane) {
		shared.ReportProgress(ctx, "Cluster %q has no unfinished %s to withdraw", b.id, op.name)
		return nil
	}
	_, err = b.store.rollOut(ctx, b.id, untilApplied, func(current wire.Object) error {
		putRequest(current, op.field, nil)
		return nil
	})
	if err == nil {
		shared.ReportProgress(ctx, "The %s is withdrawn, and the cluster is ready", op.name)
	}
	return err
}

// operate asks Rancher's planner for an operation, and returns the cluster once the operation has finished.
func (b builtCluster) operate(ctx context.Context, op operation, request wire.Object) (wire.Object, error) {
	// A rotation that would be refused is refused before any wait.
	preview := b.found.Clone()
	preview.Set(op.path(), wire.Object{"generation": op.nextGeneration(b.found), "services": request["services"]})
	if err := checkRotations(b.found, preview); err != nil {
		return nil, err
	}
	unlock, err := b.store.Clients.Lock(ctx, "operation "+b.id)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := b.store.awaitTurn(ctx, b.id, op); err != nil {
		return nil, err
	}
	return b.store.rollOut(ctx, b.id, op.rolloutEnd(), func(current wire.Object) error {
		// A write that is repeated keeps its generation, so that the operation runs once.
		if request["generation"] == nil {
			request["generation"] = op.nextGeneration(current)
		}
		putRequest(current, op.field, request)
		return nil
	})
}
