package provisioning

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

const (
	// snapshotListing limits the wait for Rancher to list a snapshot. Rancher first tries 60 seconds after the file was
	// made, and again every 60 seconds for as long as the cluster is busy.
	snapshotListing = 200 * time.Second
	// nodeClockSlack is how far a node's clock may be behind Rancher's.
	nodeClockSlack = time.Minute
)

func (s ClusterStore) snapshotRecords() shared.Collection {
	col := s.Clients.Kubernetes("local", "rke.cattle.io.etcdsnapshots")
	col.ListedAs = shared.NativeResource("local", "rke.cattle.io/v1", "ETCDSnapshot")
	return col
}

// restorableSnapshots returns a cluster's snapshots that can be restored, the newest first.
func (s ClusterStore) restorableSnapshots(ctx context.Context, clusterID string) ([]wire.Object, error) {
	all, err := s.snapshotsOf(ctx, clusterID)
	return slices.DeleteFunc(all, func(snapshot wire.Object) bool { return snapshotDefect(snapshot) != "" }), err
}

// snapshotsOf returns all of Rancher's records of a cluster's snapshots, the newest first.
func (s ClusterStore) snapshotsOf(ctx context.Context, clusterID string) ([]wire.Object, error) {
	namespace, name := shared.SplitID(clusterID)
	col := s.snapshotRecords()
	// The list holds the records of all of the workspace's clusters, so their waits share it.
	inWorkspace, err := shared.Coalesce(ctx, s.Clients, col.Path+rest.Path(namespace), func() ([]wire.Object, error) {
		return col.ReadList(ctx, url.Values{"metadata.namespace": {namespace}})
	})
	switch {
	case rest.AsError(err).UnknownType():
		// The v1 API answers so to an owner whose cluster has no snapshots.
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("listing the cluster's etcd snapshots: %w", err)
	}
	var all []wire.Object
	for _, snapshot := range inWorkspace {
		if snapshot.String("spec.clusterName") == name {
			all = append(all, snapshot.Clone())
		}
	}
	slices.SortStableFunc(all, func(a, b wire.Object) int { return SnapshotTime(b).Compare(SnapshotTime(a)) })
	return all, nil
}

// snapshotDefect says why a snapshot cannot be restored. It returns "" for a good snapshot.
func snapshotDefect(snapshot wire.Object) string {
	switch {
	case snapshot.String("snapshotFile.status") == "failed":
		return "has failed: " +
			cmp.Or(strings.TrimSuffix(snapshot.String("snapshotFile.message"), "."), "Rancher gives no reason")
	case snapshot.Bool("status.missing"):
		return "has lost its file"
	case shared.BeingDeleted(snapshot):
		return "is being deleted"
	}
	return ""
}

func inS3(snapshot wire.Object) bool { return snapshot.Get("snapshotFile.s3") != nil }

// SnapshotTime is when a snapshot was taken, which can be long before Rancher heard of it.
func SnapshotTime(snapshot wire.Object) time.Time {
	text := cmp.Or(snapshot.String("snapshotFile.createdAt"), snapshot.String("metadata.creationTimestamp"))
	taken, _ := time.Parse(time.RFC3339, text) // Kubernetes writes no other form.
	return taken
}

// snapshotWatch finds the records of a snapshot that is about to be taken. The end of the operation says only that the
// nodes ran the command, and the command succeeds even if the upload to S3 fails.
type snapshotWatch struct {
	clusters  ClusterStore
	clusterID string
	earlier   []wire.Object
	requested time.Time
}

func (s ClusterStore) watchSnapshots(ctx context.Context, clusterID string) (*snapshotWatch, error) {
	earlier, err := s.snapshotsOf(ctx, clusterID)
	return &snapshotWatch{s, clusterID, earlier, s.Clients.Now()}, err
}

// await ends when Rancher lists a good snapshot of each etcd node, and its copy in S3 if the cluster has a store.
func (w *snapshotWatch) await(ctx context.Context, cluster wire.Object) error {
	machines, err := w.clusters.machinesOf(ctx, cluster)
	if err != nil {
		return err
	}
	wantLocal := max(1,
		len(slices.DeleteFunc(machines, func(m wire.Object) bool { return !runsEtcd(m) || shared.BeingDeleted(m) })))
	wantS3 := 0
	if !wire.IsZero(cluster.Get(rkePath+".etcd.s3")) || turnsOn(cluster, "etcd-s3") {
		wantS3 = wantLocal
	}
	return w.awaitListed(ctx, wantLocal, wantS3)
}

// awaitListed waits until Rancher lists so many new snapshots on nodes and in S3. It fails for a snapshot that failed.
func (w *snapshotWatch) awaitListed(ctx context.Context, wantLocal, wantS3 int) error {
	s, id := w.clusters, w.clusterID
	var taken []wire.Object
	listing := rest.WithWaitTimeout(ctx, min(snapshotListing, s.Clients.WaitTimeout(ctx)))
	err := s.Clients.Wait(listing, "Rancher to list the snapshot", func(ctx context.Context) (bool, string, error) {
		all, err := s.snapshotsOf(ctx, id)
		if rest.Transient(err) {
			return false, err.Error(), nil
		}
		taken = slices.DeleteFunc(all, w.isEarlier)
		local, s3 := 0, 0
		for _, snapshot := range taken {
			defect := snapshotDefect(snapshot)
			switch {
			case defect != "" && inS3(snapshot):
				return false, "", fmt.Errorf("the upload of etcd snapshot %q to S3 %s. Check the store's settings "+
					"and credential, which a rancher2_cluster_v2 has in s3_config, and take another snapshot",
					snapshot.String("snapshotFile.name"), defect)
			case defect != "":
				return false, "", fmt.Errorf("etcd snapshot %q %s. %s",
					snapshot.String("snapshotFile.name"), defect, snapshotOperation().advice)
			case inS3(snapshot):
				s3++
			default:
				local++
			}
		}
		return local >= wantLocal && s3 >= wantS3, fmt.Sprintf("%d of %d listed, which takes Rancher a minute",
			len(taken), wantLocal+wantS3), err
	})
	if errors.Is(err, shared.ErrTimeout) {
		return fmt.Errorf("%w. The nodes have taken the snapshot, but it cannot be restored until Rancher lists it. %s",
			err, w.whyUnlisted(ctx, id))
	}
	for _, snapshot := range taken {
		if err == nil {
			shared.ReportProgress(ctx, "The snapshot is %q", snapshot.String("metadata.name"))
		}
	}
	return err
}

// isEarlier reports whether a snapshot predates the request, even if Rancher has listed it only since then.
func (w *snapshotWatch) isEarlier(snapshot wire.Object) bool {
	return wire.FindBy(w.earlier, "id", snapshot.String("id")) != nil ||
		SnapshotTime(snapshot).Before(w.requested.Add(-nodeClockSlack))
}

func (w *snapshotWatch) whyUnlisted(ctx context.Context, id string) string {
	if cluster, _ := w.clusters.Peek(ctx, id); plannerMessage(cluster) != "" {
		return "Rancher lists no snapshot while it is waiting for the cluster, as for a node that has yet to join. " +
			"The planner says: " + plannerMessage(cluster)
	}
	return "Check that the cluster's agent is connected, and look at the cluster's etcdsnapshotfiles.k3s.cattle.io"
}
