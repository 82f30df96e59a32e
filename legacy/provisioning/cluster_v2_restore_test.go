package provisioning_test

import (
	"testing"

	"terraform-provider-rancher2/shared/provisioning"
	"terraform-provider-rancher2/test/kit/acctest"
)

func TestARestoreMustNameAGoodSnapshotOfItsOwnCluster(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "", nil, func(t *testing.T, c running) {
		refused := func(config values, want ...string) {
			t.Helper()
			c.writesNothing(func() { acctest.Contains(t, c.TryPlan(config).Diagnostics.Errors(), want...) })
		}
		refused(restoring(c.config, "typo", 1), `"typo"`, "is not one of the snapshots", "local_file")
		good := c.snapshot()
		put := func(name string, pairs ...any) {
			c.PutAt("local/rke.cattle.io.etcdsnapshot/fleet-default/"+name, with(values{"metadata": values{}, "spec": values{"clusterName": "demo"}}, pairs...))
		}
		put("failed", "snapshotFile", values{"status": "failed", "message": "Access Denied"})
		put("missing", "status.missing", true)
		put("other", "spec.clusterName", "demo-2")
		refused(restoring(c.config, "typo", 1), "is not one of the snapshots")
		refused(restoring(c.config, "other", 1), "is not one of the snapshots")
		refused(restoring(c.config, "failed", 1), "has failed: Access Denied")
		refused(with(restoring(c.config, "failed", 1), restorePath+".local_file", true), "has failed")
		refused(restoring(c.config, "missing", 1), "has lost its file")
		file := stored(c.Rancher, "local/rke.cattle.io.etcdsnapshot/fleet-default/"+good).String("snapshotFile.name")
		refused(restoring(c.config, file, 1), "the name of a snapshot's file", good)
		refused(with(restoring(c.config, file, 1), restorePath+".local_file", true, restorePath+".restore_rke_config", "all"), "restore_rke_config cannot be")

		// The old cluster's snapshots go with it, so its replacement must fail before the destroy.
		acctest.Contains(t, c.provider().Resource(clusterType).TryPlan(restoring(c.config, good, 1)).Diagnostics.Errors(), "about to be created")

		bare := with(restoring(c.config, file+"\n", 1), restorePath+".local_file", true)
		c.Apply(bare)
		acctest.Equal(t, "the restore", []any{c.plane().Get("status.etcdSnapshotRestore.name"), c.plane().Get("status.etcdSnapshotRestorePhase")}, []any{file, "Finished"})
		c.Converged(bare)
	})
}

func TestASnapshotThatIsPrunedAfterThePlanIsNotRestored(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "", nil, func(t *testing.T, c running) {
		name := c.snapshot()
		_, err := provisioning.Clusters(c.Admin()).Update(t.Context(), c.ID(), func(cluster values) error {
			c.Delete("local/rke.cattle.io.etcdsnapshot/fleet-default/" + name)
			cluster.Set("spec.rkeConfig.etcdSnapshotRestore", values{"name": name, "generation": 1})
			return nil
		})
		acctest.Contains(t, err.Error(), "is not one of the snapshots")
		acctest.Equal(t, "the request", stored(c.Rancher, clusterKey).Get("spec.rkeConfig.etcdSnapshotRestore"), nil)
	})
}

func TestOnlyAHigherGenerationRestores(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "", nil, func(t *testing.T, c running) {
		first, second := c.snapshot(), c.snapshot()
		restores := func() any { return c.plane().Get("status.configGeneration") }
		acctest.Contains(t, c.Plan(restoring(c.config, acctest.Unknown, 2)).Diagnostics.Warnings(), "will be rolled back", "known only at apply")
		acctest.Contains(t, c.Apply(restoring(c.config, first, 2)).Warnings(), "will be rolled back", first)
		acctest.Equal(t, "the phase when the apply ends", c.plane().Get("status.etcdSnapshotRestorePhase"), "Finished")

		for _, config := range []values{
			restoring(c.config, second, 2), restoring(c.config, "pruned", 2), restoring(c.config, first, 1),
			with(restoring(c.config, first, 2), restorePath+".restore_rke_config", "all"),
		} {
			c.Converged(config)
			acctest.Contains(t, c.Plan(config).Diagnostics.Warnings(), "No snapshot will be restored", "generation 2")
			c.Apply(with(config, "labels", values{"run": acctest.Name("a")}))
			c.Apply(config)
		}
		c.Converged(restoring(c.config, acctest.Unknown, 2))
		c.Settle()
		acctest.Equal(t, "the restores", restores(), 1)
		acctest.Equal(t, "the warnings with no change", c.Plan(restoring(c.config, first, 2)).Diagnostics.Warnings(), "")

		c.Apply(restoring(c.config, second, 3))
		c.Apply(c.config)
		c.Converged(c.config)
		acctest.Equal(t, "the restores", restores(), 2)
	})
}

func TestAnUpgradeDoesNotFollowARestoreOfTheVersion(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "", nil, func(t *testing.T, c running) {
		name := c.snapshot()
		upgraded := with(c.config, "kubernetes_version", newerRKE2, "rke_config.machine_global_config", "cni: calico\ndebug: true")
		c.Apply(upgraded)
		config := with(restoring(upgraded, name, 1), restorePath+".restore_rke_config", "all")
		acctest.Contains(t, c.Apply(config).Warnings(), "is now at "+olderRKE2)
		c.Refresh()
		acctest.Contains(t, c.Apply(config).Warnings(), "The upgrade is held back", "changes them again in: rke_config.0.machine_global_config")
		acctest.Equal(t, "the version", c.plane().Get("spec.kubernetesVersion"), olderRKE2)
		c.Converged(config)
		c.Converged(with(config, "kubernetes_version", olderRKE2))

		acctest.Contains(t, c.Apply(upgraded).Warnings(), "upgrades it to "+newerRKE2+" again")
		acctest.Equal(t, "the version once the block has gone", c.plane().Get("status.appliedSpec.kubernetesVersion"), newerRKE2)
		acctest.Equal(t, "the warnings of a later change", c.Plan(with(upgraded, "kubernetes_version", "v1.35.2+rke2r1")).Diagnostics.Warnings(), "")
	})
}

func TestARestoreWithdrawsASnapshotThatCannotBeTaken(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "", nil, func(t *testing.T, c running) {
		name := c.snapshot()
		release := c.HoldClusters()
		c.actionFails(takeSnapshot, with(c.target, "timeouts.invoke", "1m"), "timed out", "Rancher carries on")
		config := with(restoring(c.config, name, 1), "timeouts.update", "1m")
		acctest.Contains(t, c.TryApply(config).Errors(), "the etcd restore is in phase Shutdown")
		release()
		c.Settle()
		acctest.Equal(t, "the requests", []any{c.plane().Get("spec.etcdSnapshotCreate"), c.plane().Get("status.etcdSnapshotRestorePhase")}, []any{nil, "Finished"})
		c.Converged(config)
	})
}

func TestAnUnfinishedRestoreCannotBeRemoved(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "", nil, func(t *testing.T, c running) {
		acctest.Contains(t, c.TryApply(with(restoring(c.config, "lost", 1), restorePath+".local_file", true)).Errors(), "etcd restore", `"demo-node"`)
		c.writesNothing(func() { acctest.Contains(t, c.TryApply(c.config).Errors(), "has not finished", "Put the block back") })
	})
}
