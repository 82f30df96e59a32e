package faults_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// deed is one use of an action.
type deed struct {
	config values
	// asked is a count that each request for the operation raises by one.
	asked func() int
	// finished reports whether Rancher has carried out the last request.
	finished func() bool
}

// deeds makes what each action needs.
func deeds() map[string]func(*scene) deed {
	object := func(sc *scene, key string) values {
		return sc.rancher.Select(func(other string) bool { return other == key })[key]
	}
	generation := func(sc *scene, key string) func() int {
		return func() int { return object(sc, key).Int("metadata.generation") }
	}
	cluster := func(sc *scene) *acctest.Resource {
		return sc.provider.Create("rancher2_cluster_v2", values{
			"name": "shop", "kubernetes_version": "v1.34.1+rke2r1", "generate_kube_config": false, "rke_config": values{"machine_global_config": "cni: calico"},
		})
	}
	planned := func(field, done, last string) func(*scene) deed {
		return func(sc *scene) deed {
			id := cluster(sc).ID()
			key := "local/provisioning.cattle.io.cluster/" + id
			return deed{values{"cluster_id": id}, generation(sc, key), func() bool {
				plane, err := sc.rancher.Admin().Kubernetes("local", "rke.cattle.io.rkecontrolplanes").Get(sc.t.Context(), id)
				acctest.Must(sc.t, err)
				status := plane.Object("status")
				return status.Int(done) == object(sc, key).Int("spec.rkeConfig."+field+".generation") && status.String(field+"Phase") == last
			}}
		}
	}
	// The keys of an imported cluster's deeds have a slash after the action's name.
	imported := func(kind string, arguments func(sc *scene, cluster values) values) func(*scene) deed {
		return func(sc *scene) deed {
			config := arguments(sc, values{"cluster_id": sc.rancher.ImportedCluster()})
			count := func(phases ...string) (n int) {
				for _, o := range sc.rancher.Select(func(key string) bool { return strings.Contains(key, "operation.cattle.io."+kind) }) {
					if phases == nil || slices.Contains(phases, values(o).String("status.phase")) {
						n++
					}
				}
				return n
			}
			return deed{config, func() int { return count() }, func() bool { return count("Pending", "InProgress", "") == 0 }}
		}
	}
	plain := func(_ *scene, cluster values) values { return cluster }
	withSnapshot := func(sc *scene, cluster values) values {
		sc.provider.Invoke("rancher2_take_etcd_snapshot", cluster)
		return acctest.With(cluster, "name", sc.provider.Data("rancher2_etcd_snapshots", cluster).Get("snapshots.0.name"))
	}
	return map[string]func(*scene) deed{
		"rancher2_take_etcd_snapshot/imported":     imported("etcdsnapshotsave", plain),
		"rancher2_rotate_encryption_keys/imported": imported("encryptionkeyrotation", plain),
		"rancher2_restore_etcd_snapshot/imported":  imported("etcdsnapshotrestore", withSnapshot),
		"rancher2_restore_etcd_snapshot": func(sc *scene) deed {
			d := planned("etcdSnapshotRestore", "etcdSnapshotRestore.generation", "Finished")(sc)
			d.config = withSnapshot(sc, d.config)
			return d
		},
		"rancher2_take_etcd_snapshot":     planned("etcdSnapshotCreate", "etcdSnapshotCreate.generation", "Finished"),
		"rancher2_rotate_encryption_keys": planned("rotateEncryptionKeys", "rotateEncryptionKeys.generation", "Done"),
		"rancher2_rotate_certificates":    planned("rotateCertificates", "certificateRotationGeneration", ""),
		// Rancher keeps no count, and a second deployment of the same agent harms nothing.
		"rancher2_redeploy_agent": func(sc *scene) deed {
			id := cluster(sc).State.String("cluster_v1_id")
			return deed{config: values{"cluster_id": id}, finished: func() bool {
				return object(sc, "cluster/"+id).StringMap("annotations")["io.cattle.agent.force.deploy"] == "false"
			}}
		},
		"rancher2_refresh_catalog": func(sc *scene) deed {
			const key = "local/catalog.cattle.io.clusterrepo/rancher-charts"
			return deed{values{"cluster_id": "local", "name": "rancher-charts"}, generation(sc, key), func() bool {
				return object(sc, key).Int("status.observedGeneration") == generation(sc, key)()
			}}
		},
		"rancher2_force_fleet_sync": func(sc *scene) deed {
			id := sc.provider.Create("rancher2_fleet_git_repo", values{"name": "apps", "workspace": "fleet-local", "repo": "https://git.example.test/apps.git"}).ID()
			asked := func() int { return object(sc, "local/fleet.cattle.io.gitrepo/"+id).Int("spec.forceSyncGeneration") }
			return deed{values{"git_repo_id": id, "wait_for_ready": true}, asked, func() bool {
				bundle := object(sc, "local/fleet.cattle.io.bundle/"+id)
				return bundle.Int("spec.forceSyncGeneration") == asked() && bundle.Holds("Ready")
			}}
		},
	}
}

// TestSweepOfActions fails each request of each action in turn. None may start twice, or succeed before it has finished.
func TestSweepOfActions(t *testing.T) {
	t.Parallel()
	all := deeds()
	plain := slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return strings.Contains(name, "/") })
	acctest.Equal(t, "the actions in deeds", plain, slices.Sorted(maps.Keys(acctest.StandIn(t).Provider().Schema.ActionSchemas)))
	for name, prepare := range all {
		typeName, _, _ := strings.Cut(name, "/")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var d deed
			s := subject{name: name, typeName: typeName, options: standin.Options{Lag: time.Second}, prepare: func(sc *scene) { d = prepare(sc) }}
			s.play(t, func(sc *scene) {
				sc.rest()
				requests := sc.rancher.During(func() { sc.provider.Invoke(typeName, d.config) })
				for _, tr := range s.trials([]reference{{requests: requests}})[0] {
					sc.rest()
					d.endure(sc, tr)
				}
			})
		})
	}
}

func (d deed) endure(sc *scene, tr trial) {
	asked := func() int { return 0 }
	if d.asked != nil {
		before := d.asked()
		asked = func() int { return d.asked() - before }
	}
	ctx, interrupt := context.WithCancel(sc.t.Context())
	defer interrupt()
	sc.provider.Context = func() context.Context { return ctx }
	lift := tr.arm(sc.rancher, interrupt)
	_, said := sc.provider.TryInvoke(sc.typeName, d.config)
	hit, broken := lift(), ""
	sc.provider.Context = sc.t.Context
	interrupted := ctx.Err() != nil
	switch failed := said.Errors() != ""; {
	case interrupted && time.Since(hit.when) > 2*time.Second:
		broken = "Ctrl-C was slow"
	case asked() > 1:
		broken = "it was started twice"
	case failed && tr.retried:
		broken = "a fault that is retried failed it"
	case !failed && !interrupted && (!d.finished() || d.asked != nil && asked() == 0):
		broken = "it succeeded before it had finished"
	default:
		return
	}
	sc.t.Errorf("with %s at request %d, %s. The provider said: %s", tr.name, tr.at, broken, said.Errors()+said.Warnings())
}
