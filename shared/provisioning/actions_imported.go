package provisioning

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// importedCluster is the Operator of an imported RKE2 or K3s cluster. It creates objects of operation.cattle.io.
type importedCluster struct {
	clients *shared.Clients
	// id is the v3 id, which also names the namespace of the cluster's operations and snapshot records.
	id string
	v3 wire.Object
}

func newImportedCluster(ctx context.Context, c *shared.Clients, v3 wire.Object) (Operator, error) {
	if err := identity.RequireVersion(ctx, c, "an operation on an imported cluster", "2.15"); err != nil {
		return nil, err
	}
	return importedCluster{c, v3.String("id"), v3}, nil
}

// recordsID is the cluster's id in the form that snapshot records have: their namespace, and their spec.clusterName.
func (i importedCluster) recordsID() string { return i.id + "/" + i.id }

func (i importedCluster) Snapshots(ctx context.Context) ([]wire.Object, error) {
	return Clusters(i.clients).restorableSnapshots(ctx, i.recordsID())
}

func (i importedCluster) TakeSnapshot(ctx context.Context) error {
	etcdNodes, err := i.etcdNodes(ctx)
	if err != nil {
		return err
	}
	var records *snapshotWatch
	err = i.run(ctx, importedSnapshot(), nil, func() (err error) {
		records, err = Clusters(i.clients).watchSnapshots(ctx, i.recordsID())
		return err
	})
	if err != nil {
		return err
	}
	// Only the nodes' own configuration says whether they upload to S3, so no upload is waited for.
	return records.awaitListed(ctx, len(etcdNodes), 0)
}

func (i importedCluster) CheckRestore(ctx context.Context, restore Restore) error {
	if RestoresSpec(restore.Scope) {
		return fmt.Errorf("restore_rke_config cannot be %q for an imported cluster, "+
			"because Rancher does not hold that cluster's settings. Remove restore_rke_config", restore.Scope)
	}
	restore.ClusterID = i.recordsID()
	return Clusters(i.clients).CheckRestore(ctx, restore)
}

func (i importedCluster) RestoreSnapshot(ctx context.Context, restore Restore) error {
	check := func() error { return i.CheckRestore(ctx, restore) }
	if err := check(); err != nil {
		return err
	}
	// The snapshot may be pruned during the wait for an earlier operation, so it is checked again after that wait.
	if err := i.run(ctx, importedRestore(), wire.Object{"name": restore.Name}, check); err != nil {
		return err
	}
	_, err := clusters.AwaitActiveCluster(ctx, i.clients, i.id)
	return err
}

func (i importedCluster) RotateCertificates(context.Context, []string) error {
	return fmt.Errorf("cluster %q is imported, and Rancher rotates certificates only in clusters that it builds. "+
		"Run `%s certificate rotate` on the cluster's server nodes", i.id, i.v3.String("driver"))
}

func (i importedCluster) RotateEncryptionKeys(ctx context.Context) error {
	return i.run(ctx, importedKeyRotation(), nil, func() error { return nil })
}

func (i importedCluster) WithdrawKeyRotation(ctx context.Context) error {
	kind := importedKeyRotation()
	rotations, err := i.unfinished(ctx, kind)
	if err == nil && len(rotations) == 0 {
		shared.ReportProgress(ctx, "Cluster %q has no unfinished %s to withdraw", i.id, kind.name)
	}
	for _, rotation := range rotations {
		if err := rotation.cancel(ctx); err != nil {
			return err
		}
		shared.ReportProgress(ctx, "The %s is withdrawn", kind.name)
	}
	return err
}

func (i importedCluster) etcdNodes(ctx context.Context) ([]wire.Object, error) {
	nodes, err := i.clients.Management("nodes").ReadList(ctx, url.Values{"clusterId": {i.id}})
	if err != nil {
		return nil, fmt.Errorf("listing the cluster's nodes: %w", err)
	}
	nodes = slices.DeleteFunc(nodes, func(node wire.Object) bool { return !node.Bool("etcd") })
	if len(nodes) == 0 {
		return nil, fmt.Errorf("cluster %q has no etcd node, so there is nothing to take a snapshot of. "+
			"A K3s cluster on SQLite or on an external database needs that database's own backup", i.id)
	}
	return nodes, nil
}

// requireEnabled refuses an operation that would stay pending for ever, because Rancher installs no agent for it.
func (i importedCluster) requireEnabled(ctx context.Context) error {
	const annotation, defaultSetting = "rancher.io/operations-enabled", "imported-cluster-day2-ops-enabled"
	enabled := i.v3.StringMap("annotations")[annotation]
	if enabled != "true" && enabled != "false" {
		setting, err := identity.Settings(i.clients).Read(ctx, defaultSetting, rest.Rules{})
		if err != nil && !shared.IsRefusedOrMissing(err) {
			return fmt.Errorf("reading the setting %s: %w", defaultSetting, err)
		}
		enabled = setting.String("value")
	}
	if enabled == "false" {
		return errors.New("operations are turned off for this imported cluster. Give the cluster the annotation " +
			annotation + ` = "true", which has Rancher install an agent on each node`)
	}
	return nil
}

// run waits until the cluster has no other operation, calls beforeStart, and then starts one and follows it to its end.
func (i importedCluster) run(ctx context.Context, kind importedKind, args wire.Object, beforeStart func() error) error {
	if err := i.requireEnabled(ctx); err != nil {
		return err
	}
	unlock, err := i.clients.Lock(ctx, "operation "+i.id)
	if err != nil {
		return err
	}
	defer unlock()
	if err := i.awaitTurn(ctx, kind); err != nil {
		return err
	}
	if err := beforeStart(); err != nil {
		return err
	}
	op, err := i.start(ctx, kind, args)
	if err != nil {
		return err
	}
	return op.await(ctx)
}

// awaitTurn waits for the cluster's unfinished operations. Rancher would queue a new one behind them, and might then
// run it long after Terraform has given up.
func (i importedCluster) awaitTurn(ctx context.Context, next importedKind) error {
	what := fmt.Sprintf("the earlier operations of cluster %q", i.id)
	return i.clients.Wait(ctx, what, func(ctx context.Context) (done bool, status string, err error) {
		earlier, err := i.unfinished(ctx, importedSnapshot(), importedRestore(), importedKeyRotation())
		if err != nil || len(earlier) == 0 {
			return true, "", err
		}
		op := earlier[0]
		switch {
		case op.isWithdrawn(), op.hasFailedNode() && (op.kind == importedSnapshot() || next == importedRestore()):
			shared.ReportProgress(ctx, "An earlier %s is stuck, and is being cancelled", op.kind.name)
			err = op.cancel(ctx)
		case op.hasFailedNode():
			err = fmt.Errorf("the %s cannot start, because %w", next.name, op.failure())
		}
		return false, op.describe(), err
	})
}
