package provisioning

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Operator runs one-time operations on an RKE2 or K3s cluster. Each method returns when its operation has finished.
// Rancher has one mechanism for the clusters that it builds, and another for imported clusters.
type Operator interface {
	// Snapshots returns the snapshots that can be restored, the newest first.
	Snapshots(ctx context.Context) ([]wire.Object, error)
	// TakeSnapshot saves etcd on each etcd node, and also waits until Rancher lists the snapshots.
	TakeSnapshot(ctx context.Context) error
	// CheckRestore refuses what RestoreSnapshot would refuse, and changes nothing. Both ignore Restore.ClusterID.
	CheckRestore(ctx context.Context, restore Restore) error
	RestoreSnapshot(ctx context.Context, restore Restore) error
	// RotateCertificates renews the certificates of some services, or of all if none is named.
	RotateCertificates(ctx context.Context, services []string) error
	// RotateEncryptionKeys gives the cluster a new key for its secrets, and encrypts them all with that key.
	RotateEncryptionKeys(ctx context.Context) error
	// WithdrawKeyRotation takes back a rotation of the encryption keys that has not finished.
	WithdrawKeyRotation(ctx context.Context) error
}

// OperatorOf returns the Operator of a cluster, which is named by its provisioning id or by its v3 id.
func OperatorOf(ctx context.Context, c *shared.Clients, id string) (Operator, error) {
	store := Clusters(c)
	cluster, err := store.findByEitherID(ctx, id)
	if err != nil {
		return nil, err
	}
	if cluster.Get(rkePath) != nil {
		return builtCluster{store, store.ID(cluster), cluster}, nil
	}
	v3ID := id
	if cluster != nil {
		v3ID = cluster.String("status.clusterName")
	}
	v3, err := clusters.VisibleCluster(ctx, c, v3ID)
	if err != nil {
		return nil, err
	}
	driver := v3.String("driver")
	switch {
	case v3.StringMap("annotations")["provisioning.cattle.io/administrated"] == "true":
		return nil, fmt.Errorf("this user may not read the provisioning cluster of %q. Use an owner of the cluster", id)
	case v3ID == "local" || driver != "rke2" && driver != "k3s":
		return nil, fmt.Errorf("%q is not a downstream RKE2 or K3s cluster, or its agent has not connected yet. "+
			"For the cluster \"local\", a hosted cluster or another distribution, use that cluster's own tools", id)
	}
	return newImportedCluster(ctx, c, v3)
}

// findByEitherID returns nil for a v3 id of which this user can see no provisioning cluster.
func (s ClusterStore) findByEitherID(ctx context.Context, id string) (wire.Object, error) {
	if strings.Contains(id, "/") {
		return s.Read(ctx, id, rest.Rules{})
	}
	found, err := s.ReadList(ctx, url.Values{"status.clusterName": {id}})
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}
