package framework_test

import (
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

const (
	takeSnapshot, rotateCertificates = "rancher2_take_etcd_snapshot", "rancher2_rotate_certificates"
	rotateKeys, redeployAgent        = "rancher2_rotate_encryption_keys", "rancher2_redeploy_agent"
	refreshCatalog, forceSync        = "rancher2_refresh_catalog", "rancher2_force_fleet_sync"
	shopKey                          = "local/provisioning.cattle.io.cluster/fleet-default/shop"
)

// dayTwo is a Rancher with a running cluster.
type dayTwo struct {
	*acctest.Rancher
	p       *acctest.Provider
	cluster *acctest.Resource
	config  acctest.Values
	// shop is the arguments of an action on the cluster.
	shop acctest.Values
}

func onDayTwo(t *testing.T, version string, rke acctest.Values, test func(*testing.T, dayTwo)) {
	t.Helper()
	acctest.OnVirtualClock(t, standin.Options{Lag: 4 * time.Second, Version: version}, func(t *testing.T, r *acctest.Rancher) {
		d := dayTwo{Rancher: r, p: r.Provider(), config: acctest.Values{"name": "shop", "kubernetes_version": "v1.34.1+rke2r1", "generate_kube_config": false, "rke_config": rke}}
		d.cluster = d.p.Create("rancher2_cluster_v2", d.config)
		d.shop = acctest.Values{"cluster_id": d.cluster.ID()}
		r.Settle()
		test(t, d)
	})
}

func (d dayTwo) rotation() acctest.Values {
	return acctest.Values(d.Objects()[shopKey]).Object("spec.rkeConfig.rotateCertificates")
}

func (d dayTwo) snapshots(pairs ...any) (names []string) {
	for _, snapshot := range d.p.Data("rancher2_etcd_snapshots", acctest.With(d.shop, pairs...)).Objects("snapshots") {
		names = append(names, snapshot.String("name"))
	}
	return names
}

func TestClusterActionsWaitAndLeaveThePlanEmpty(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"2.12", "2.15"} {
		onDayTwo(t, version, acctest.Values{"machine_global_config": "cni: calico"}, func(t *testing.T, d dayTwo) {
			for range 2 {
				before := d.snapshots()
				progress := d.p.Invoke(takeSnapshot, d.shop)
				acctest.Equal(t, "the older snapshots", d.snapshots()[1:], append([]string{}, before...))
				acctest.Contains(t, progress, "phase Started", "phase RestartCluster", `The snapshot is "`+d.snapshots()[0])
			}
			acctest.Contains(t, d.p.Invoke(rotateKeys, d.shop), "phase Prepare", "phase Reencrypt", "rotation has finished")
			byV3ID := acctest.Values{"cluster_id": d.cluster.State.String("cluster_v1_id") + "\n"}
			d.p.Invoke(rotateCertificates, acctest.With(byV3ID, "services", []string{"ETCD"}))
			plane, err := d.Admin().Kubernetes("local", "rke.cattle.io.rkecontrolplanes").Get(t.Context(), d.cluster.ID())
			acctest.Must(t, err)
			acctest.Equal(t, "the rotation", d.rotation(), acctest.Values{"generation": plane.Get("status.certificateRotationGeneration"), "services": []string{"etcd"}})
			for _, cluster := range []acctest.Values{d.shop, byV3ID} {
				acctest.Contains(t, d.p.Invoke(redeployAgent, cluster), "deployed and connected")
			}
			v3 := acctest.Values(d.Objects()["cluster/"+d.cluster.State.String("cluster_v1_id")])
			acctest.Equal(t, "Rancher's receipt", v3.StringMap("annotations")["io.cattle.agent.force.deploy"], "false")
			d.cluster.Converged(d.config)
			acctest.Equal(t, "the block of an import", d.p.Import("rancher2_cluster_v2", d.cluster.ID()).State.Get("rke_config.0.etcd_snapshot_create"), []any{})
		})
	}
}

func TestAnActionAndTheBlocksOfTheClusterDoNotStartEachOther(t *testing.T) {
	t.Parallel()
	once := acctest.Values{"generation": 1}
	onDayTwo(t, "", acctest.Values{"etcd_snapshot_create": once, "rotate_certificates": once}, func(t *testing.T, d dayTwo) {
		d.p.Invoke(takeSnapshot, d.shop)
		d.p.Invoke(rotateCertificates, acctest.With(d.shop, "services", []string{"etcd"}))
		d.cluster.Converged(d.config)
		rotation := d.rotation()
		apply := func(pairs ...any) {
			d.config = acctest.With(d.config, pairs...)
			d.cluster.Apply(d.config)
			d.Settle()
			d.cluster.Converged(d.config)
		}
		apply("rke_config.additional_manifest", "a: b", "rke_config.rotate_certificates.services", []string{"kubelet"})
		acctest.Equal(t, "what another change starts", []any{len(d.snapshots()), d.rotation()}, []any{2, rotation})
		apply("rke_config.etcd_snapshot_create.generation", 2, "rke_config.rotate_certificates.generation", 2)
		acctest.Equal(t, "what the next generation starts", []any{len(d.snapshots()), d.rotation()},
			[]any{3, acctest.Values{"generation": 2, "services": []string{"kubelet"}}})
	})
}

func TestALostAnswerStartsNothingTwice(t *testing.T) {
	t.Parallel()
	onDayTwo(t, "", acctest.Values{"machine_global_config": "cni: calico"}, func(t *testing.T, d dayTwo) {
		git := d.p.Create("rancher2_fleet_git_repo", acctest.Values{"name": "apps", "repo": "https://git.example.test/apps.git"})
		for typeName, config := range map[string]acctest.Values{
			takeSnapshot: d.shop, rotateKeys: d.shop, rotateCertificates: d.shop, forceSync: {"git_repo_id": git.ID()}, refreshCatalog: {"cluster_id": "local", "name": "rancher-charts"},
		} {
			d.Inject(standin.Fault{Match: acctest.On("PUT", ""), Times: 1, After: true, Hang: true})
			want := 1
			if typeName == forceSync {
				// Two more writes raise the polling interval and put it back, which has Fleet fetch the newest commit.
				want = 3
			}
			acctest.Equal(t, "the writes of "+typeName, acctest.Count(d.During(func() { d.p.Invoke(typeName, config) }), acctest.On("PUT", "")), want)
		}
		acctest.Equal(t, "the syncs", acctest.Values(d.Objects()["local/fleet.cattle.io.gitrepo/"+git.ID()]).Get("spec.forceSyncGeneration"), 1)
		d.cluster.Converged(d.config)
	})
}

func TestActionsThatCannotSucceed(t *testing.T) {
	t.Parallel()
	onDayTwo(t, "", acctest.Values{"etcd": acctest.Values{"s3_config": acctest.Values{"bucket": "b", "endpoint": "s3.invalid"}}}, func(t *testing.T, d dayTwo) {
		fails := func(typeName string, config acctest.Values, want ...string) {
			t.Helper()
			_, said := d.p.TryInvoke(typeName, config)
			acctest.Contains(t, said.Errors(), want...)
		}
		v3ID := d.cluster.State.String("cluster_v1_id")
		fails(takeSnapshot, d.shop, "to S3 has failed", "Access Denied")
		fails(rotateKeys, acctest.With(d.shop, "timeouts.invoke", "10s"), "timed out after 10s", "Rancher carries on")
		fails(rotateKeys, acctest.Values{"cluster_id": "shop"}, "which uses a name in place of an id", v3ID)
		fails(rotateKeys, acctest.Values{"cluster_id": "local"}, `"local" is not a downstream RKE2 or K3s cluster`)
		fails(rotateCertificates, acctest.With(d.shop, "services", []string{"apiserver"}), "must be one of admin, api-server")
		fails(redeployAgent, acctest.Values{"cluster_id": "local"}, "has no agent")
		fails(refreshCatalog, acctest.Values{"cluster_id": "local", "name": "nobody"}, `"nobody" not found`)
		fails(forceSync, nil, "No attribute specified")
		fails(forceSync, acctest.Values{"git_repo_id": "apps"}, "<workspace>/<name>")
		d.KillCluster(v3ID)
		fails(redeployAgent, d.shop, "is not connected")

		defer d.HoldClusters()()
		empty := d.p.Create("rancher2_cluster_v2", acctest.With(d.config, "name", "empty"))
		writes := d.During(func() {
			fails(takeSnapshot, acctest.Values{"cluster_id": empty.ID(), "timeouts": acctest.Values{"invoke": "1m"}}, "has not come up")
		})
		acctest.Equal(t, "what is asked of a cluster with no nodes", acctest.Count(writes, acctest.On("PUT", "")), 0)
	})
}

func TestRefreshAndSyncWaitAndLeaveThePlanEmpty(t *testing.T) {
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{Lag: time.Second}, func(t *testing.T, r *acctest.Rancher) {
		p := r.Provider()
		config := acctest.Values{"cluster_id": "local", "name": "charts", "url": "https://charts.example.test"}
		catalog := p.Create("rancher2_catalog_v2", config)
		for generation := 2; generation <= 3; generation++ {
			acctest.Contains(t, p.Invoke(refreshCatalog, acctest.Values{"cluster_id": "local", "name": "charts"}), "has downloaded the index")
			acctest.Equal(t, "what was downloaded", acctest.Values(r.Objects()["local/catalog.cattle.io.clusterrepo/charts"]).Get("status.observedGeneration"), generation)
		}
		catalog.Converged(config)

		for kind, config := range map[string]acctest.Values{"git_repo": {"repo": "https://git.example.test/a.git"}, "helm_op": {"repo": "oci://example.test/podinfo"}} {
			name := strings.ReplaceAll(kind, "_", "-")
			config = acctest.With(config, "name", name, "workspace", "fleet-local")
			source := p.Create("rancher2_fleet_"+kind, config)
			acctest.Contains(t, p.Invoke(forceSync, acctest.Values{kind + "_id": source.ID(), "wait_for_ready": true}), "Waiting for Fleet's", "Fleet has synced")
			bundle := acctest.Values(r.Objects()["local/fleet.cattle.io.bundle/fleet-local/"+name])
			acctest.Equal(t, "the bundle", []any{bundle.Get("spec.forceSyncGeneration"), bundle.Get("status.observedGeneration"), bundle.Get("status.summary.ready")}, []int{1, 2, 1})
			source.Converged(config)
		}
	})
}

func TestSnapshotsThatCanBeRestoredNewestFirst(t *testing.T) {
	t.Parallel()
	onDayTwo(t, "", acctest.Values{"machine_global_config": "cni: calico"}, func(t *testing.T, d dayTwo) {
		acctest.Equal(t, "none", d.p.Data("rancher2_etcd_snapshots", d.shop)["snapshots"], []any{})
		put := func(id, taken string, pairs ...any) {
			d.PutAt("local/rke.cattle.io.etcdsnapshot/"+id, acctest.With(acctest.Values{"metadata": acctest.Values{}}, append([]any{
				"spec.clusterName", "shop", "snapshotFile.status", "successful", "snapshotFile.createdAt", taken,
			}, pairs...)...))
		}
		put("fleet-default/a", "2026-01-02T00:00:00Z")
		put("fleet-default/b", "2026-01-03T00:00:00Z", "snapshotFile.s3.bucket", "b", "snapshotFile.size", 5_000_000_000)
		put("fleet-default/c", "2026-01-01T00:00:00Z")
		put("fleet-default/failed", "2026-01-04T00:00:00Z", "snapshotFile.status", "failed")
		put("fleet-default/missing", "2026-01-04T00:00:00Z", "status.missing", true)
		put("fleet-default/other", "2026-01-04T00:00:00Z", "spec.clusterName", "shop-2")
		put("fleet-local/namesake", "2026-01-04T00:00:00Z")
		acctest.Equal(t, "all", d.snapshots(), []string{"b", "a", "c"})
		acctest.Equal(t, "the earlier ones", d.snapshots("created_before", "2026-01-03T00:30:00+01:00"), []string{"a", "c"})
		newest := d.p.Data("rancher2_etcd_snapshots", d.shop).Object("snapshots.0")
		acctest.Equal(t, "the newest", []any{newest["created_at"], newest["storage"], newest["size"]}, []any{"2026-01-03T00:00:00Z", "s3", 5_000_000_000})
	})
}

func TestACertificateRotationDoesNotCutAnEarlierOneShort(t *testing.T) {
	t.Parallel()
	onDayTwo(t, "", acctest.Values{"machine_global_config": "cni: calico"}, func(t *testing.T, d dayTwo) {
		_, said := d.p.TryInvoke(rotateCertificates, acctest.With(d.shop, "timeouts.invoke", "5s"))
		acctest.Contains(t, said.Errors(), "Rancher carries on")
		acctest.Contains(t, d.p.Invoke(rotateCertificates, acctest.With(d.shop, "services", []string{"etcd"})), "an earlier certificate rotation has not finished")
	})
}
