package provisioning_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

const (
	takeSnapshot = "rancher2_take_etcd_snapshot"
	restore      = "rancher2_restore_etcd_snapshot"
	rotateKeys   = "rancher2_rotate_encryption_keys"
)

// snapshotOf takes a snapshot, and returns the name that the action reports.
func snapshotOf(t *testing.T, p *acctest.Provider, cluster values) string {
	t.Helper()
	progress := p.Invoke(takeSnapshot, cluster)
	name := regexp.MustCompile(`The snapshot is "(.*)"`).FindStringSubmatch(progress)
	if name == nil {
		t.Fatalf("the action names no snapshot: %s", progress)
	}
	return name[1]
}

func failure(p *acctest.Provider, action string, config values) string {
	_, said := p.TryInvoke(action, config)
	return said.Errors()
}

func TestAccDay2OfAnImportedCluster(t *testing.T) {
	acctest.Anywhere(t, func(t *testing.T, r *acctest.Rancher) {
		cluster := values{"cluster_id": r.ImportedCluster()}
		owner, _ := r.ClusterUser(cluster.String("cluster_id"), "cluster-owner")
		p := owner.Provider()
		name := snapshotOf(t, p, cluster)
		acctest.Equal(t, "the newest snapshot", p.Data("rancher2_etcd_snapshots", cluster).Get("snapshots.0.name"), name)
		acctest.Contains(t, p.Invoke(rotateKeys, cluster), "The encryption key rotation has finished")
		acctest.Contains(t, p.Invoke(rotateKeys, with(cluster, "withdraw", true)), "no unfinished")

		acctest.Contains(t, failure(p, restore, with(cluster, "name", name+"x")), "not one of the snapshots")
		acctest.Contains(t, failure(p, restore, with(cluster, "name", name, "restore_rke_config", "all")), "Remove restore_rke_config")
		acctest.Contains(t, failure(p, "rancher2_rotate_certificates", cluster), "is imported", "certificate rotate")
		progress, said := p.TryInvoke(restore, with(cluster, "name", name))
		acctest.Equal(t, "the errors of the restore", said.Errors(), "")
		acctest.Contains(t, said.Warnings(), "will be rolled back", name)
		acctest.Contains(t, progress, "The etcd restore has finished")
	})
}

func onImportedCluster(t *testing.T, test func(t *testing.T, r *acctest.Rancher, id string, cluster values)) {
	t.Helper()
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{Lag: time.Second}, func(t *testing.T, r *acctest.Rancher) {
		id := r.ImportedCluster()
		test(t, r, id, values{"cluster_id": id})
	})
}

// phases counts the operations of imported clusters by phase.
func phases(r *acctest.Rancher) map[string]int {
	r.Settle()
	counts := map[string]int{}
	for _, operation := range r.Select(func(key string) bool { return strings.Contains(key, "operation.cattle.io") }) {
		counts[values(operation).String("status.phase")]++
	}
	return counts
}

func TestAStepThatANodeFailsEndsTheActionAndFreesTheCluster(t *testing.T) {
	onImportedCluster(t, func(t *testing.T, r *acctest.Rancher, id string, cluster values) {
		p := r.Provider()
		for step, want := range map[string]string{"Save": "journalctl", "Preflight": "config.yaml"} {
			r.FailStep(id, step)
			acctest.Contains(t, failure(p, takeSnapshot, cluster), "has failed in step "+step, want)
		}
		r.FailStep(id, "Rotate")
		acctest.Contains(t, failure(p, rotateKeys, cluster), "exit code 1", restore)
		r.FailStep(id, "")
		name := snapshotOf(t, p, cluster)
		acctest.Contains(t, failure(p, restore, with(cluster, "name", "nope", "local_file", true)), "step Restore", "stay down")
		p.Invoke(restore, with(cluster, "name", name))
		acctest.Equal(t, "the operations", phases(r), map[string]int{"Canceled": 3, "Failed": 1, "Succeeded": 2})
	})
}

// Cancelling it would leave the other servers with the old keys.
func TestAKeyRotationIsLeftToRancherWhileANodeTriesAgain(t *testing.T) {
	onImportedCluster(t, func(t *testing.T, r *acctest.Rancher, id string, cluster values) {
		r.FailStep(id, "Restart")
		acctest.Contains(t, failure(r.Provider(), rotateKeys, cluster), "restart failed")
		time.AfterFunc(4500*time.Millisecond, func() { r.FailStep(id, "") })
		acctest.Contains(t, r.Provider().Invoke(rotateKeys, cluster), "failing plan", "has finished")
		acctest.Equal(t, "the operations", phases(r), map[string]int{"Failed": 1, "Succeeded": 1})
	})
}

func TestAnOwnerIsToldHowAStuckOperationIsCancelled(t *testing.T) {
	onImportedCluster(t, func(t *testing.T, r *acctest.Rancher, id string, cluster values) {
		owner, _ := r.ClusterUser(id, "cluster-owner")
		name := snapshotOf(t, owner.Provider(), cluster)
		r.FailStep(id, "Shutdown")
		said := failure(owner.Provider(), restore, with(cluster, "name", name))
		acctest.Contains(t, said, "step Shutdown", "--subresource=status", "Do not delete")
		r.FailStep(id, "")
		acctest.Contains(t, failure(r.Provider(), rotateKeys, cluster), "cannot start, because the etcd restore")
		acctest.Contains(t, r.Provider().Invoke(restore, with(cluster, "name", name)), "is being cancelled", "has finished")
	})
}

func TestARestoreThatHasNotBegunNeverRunsLater(t *testing.T) {
	onImportedCluster(t, func(t *testing.T, r *acctest.Rancher, id string, cluster values) {
		owner, _ := r.ClusterUser(id, "cluster-owner")
		config := with(cluster, "name", snapshotOf(t, r.Provider(), cluster), "timeouts.invoke", "1m")
		for i, p := range []*acctest.Provider{r.Provider(), owner.Provider()} {
			r.FailStep(id, "Pending")
			acctest.Contains(t, failure(p, restore, config), "timed out", "system-agents", "is withdrawn")
			r.FailStep(id, "")
			acctest.Equal(t, "the operations", phases(r), []map[string]int{
				{"Succeeded": 1, "Canceled": 1}, {"Succeeded": 1, "Canceled": 1, "Pending": 1},
			}[i])
		}
		// An administrator's next action clears what the owner could only pause.
		r.Provider().Invoke(rotateKeys, cluster)
		acctest.Equal(t, "the operations", phases(r), map[string]int{"Succeeded": 2, "Canceled": 2})
	})
}

func TestAnOperationThatHasBegunOutlivesTheTimeout(t *testing.T) {
	onImportedCluster(t, func(t *testing.T, r *acctest.Rancher, _ string, cluster values) {
		p := r.Provider()
		acctest.Contains(t, failure(p, takeSnapshot, with(cluster, "timeouts.invoke", "2500ms")), "Rancher carries on")
		acctest.Contains(t, p.Invoke(rotateKeys, cluster), "the earlier operations")
		acctest.Equal(t, "the operations", phases(r), map[string]int{"Succeeded": 2})
	})
}

func TestClustersThatTakeNoOperationAreRefusedAtOnce(t *testing.T) {
	onImportedCluster(t, func(t *testing.T, r *acctest.Rancher, id string, cluster values) {
		p := r.Provider()
		member, _ := r.ClusterUser(id, "cluster-member")
		acctest.Contains(t, failure(member.Provider(), rotateKeys, cluster), "needs an owner")
		acctest.Contains(t, failure(p, rotateKeys, values{"cluster_id": r.Downstream()}), "not a downstream RKE2 or K3s")
		r.Edit("cluster/"+id, func(o map[string]any) { values(o).Object("annotations")["rancher.io/operations-enabled"] = "false" })
		acctest.Contains(t, failure(p, rotateKeys, cluster), "rancher.io/operations-enabled")
		for key := range r.Select(func(key string) bool { return strings.HasPrefix(key, "node/"+id) }) {
			r.Edit(key, func(node map[string]any) { node["etcd"] = false })
		}
		acctest.Contains(t, failure(p, takeSnapshot, cluster), "no etcd node")
		acctest.Equal(t, "the operations", len(phases(r)), 0)
	})
	older := acctest.StandIn(t, standin.Options{Version: "2.14"})
	acctest.Contains(t, failure(older.Provider(), rotateKeys, values{"cluster_id": older.ImportedCluster()}), "2.15")
}
