package provisioning_test

import (
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
)

func inStore(endpoint string) []any {
	return []any{"rke_config.etcd.s3_config", values{"bucket": "backups", "endpoint": endpoint}}
}

func TestASnapshotThatIsNotStoredIsAnError(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "", inStore("s3.invalid"), func(t *testing.T, c running) {
		c.actionFails(takeSnapshot, c.target, "upload of etcd snapshot", "Access Denied", "s3_config")
		block := func(generation int) values {
			return with(c.config, "rke_config.etcd_snapshot_create.generation", generation)
		}
		acctest.Contains(t, c.TryApply(block(1)).Errors(), "Access Denied")
		c.FailPlans(c.ID(), "etcd-snapshot save")
		acctest.Contains(t, c.TryApply(block(2)).Errors(), `the etcd snapshot of cluster "fleet-default/demo" has failed`)
		c.actionFails(takeSnapshot, c.target, "has failed", "disks")
	})
}

func TestASnapshotThatRancherDoesNotListIsAnError(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "", threeNodes(), func(t *testing.T, c running) {
		c.FailPlans(c.ID(), "demo-a-2: install")
		acctest.Contains(t, c.TryApply(with(c.config, "kubernetes_version", newerRKE2)).Errors(), "has failed its plan")
		started := time.Now()
		_, said := c.provider().TryInvoke(takeSnapshot, c.target)
		acctest.Contains(t, said.Errors(), "cannot be restored until Rancher lists it", "while it is waiting for the cluster", "demo-a-2")
		acctest.Equal(t, "whether it waited out its timeout", time.Since(started) > 10*time.Minute, false)
	})
}

func TestADestroyEndsWithASnapshotInS3OnRecord(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "", inStore("s3.example.test"), func(t *testing.T, c running) {
		c.snapshot()
		acctest.Equal(t, "the snapshots", len(c.provider().Data(snapshotsType, c.target).Objects("snapshots")), 2)
		c.atOnce(func() { c.Destroy() })
		acctest.Equal(t, "the cluster", stored(c.Rancher, clusterKey), nil)
	})
}

func TestOneApplyReplacesAClusterAndKeepsItsMachineConfigs(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "", []any{"rke_config.machine_pools", []values{pool("a"), pool("b")}}, func(t *testing.T, c running) {
		// The second config is out of use, and still belongs to the cluster.
		c.Apply(with(c.config, "rke_config.machine_pools", c.config.Objects("rke_config.machine_pools")[:1]))
		before := c.State.String("cluster_v1_id")
		c.Tainted = true
		c.Apply(c.config)
		acctest.Equal(t, "whether it is the same cluster", c.State.String("cluster_v1_id") == before, false)
		c.Converged(c.config)
	})
}
