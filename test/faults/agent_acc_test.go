package faults_test

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-rancher2/shared/inventory"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/test/kit/acctest"
)

// spareCluster returns a cluster whose agent a test may restart, and the function that does so and waits until it is back.
func spareCluster(t *testing.T, r *acctest.Rancher) (id string, restart func()) {
	t.Helper()
	if r.Server != nil {
		id = r.Downstream()
		return id, func() {
			r.RestartAgent(id, time.Second)
			time.Sleep(time.Second)
		}
	}
	id = r.Needs("RANCHER_TESTACC_SPARE_CLUSTER", "the id of a connected cluster that no other test uses, whose agent it may restart")
	admin := r.Admin()
	return id, func() {
		pods, err := inventory.ListManifests(t.Context(), admin, inventory.Query{ClusterID: id, APIVersion: "v1", Kind: "Pod", Labels: map[string]string{"app": "cattle-cluster-agent"}})
		acctest.Must(t, err)
		acctest.Equal(t, "whether the agent has a pod", len(pods) > 0, true)
		for _, pod := range pods {
			name, _ := manifests.ParseID(pod.ImportID)
			acctest.Must(t, manifests.New(admin, name, "v1").Delete(t.Context()))
		}
		time.Sleep(20 * time.Second)
	}
}

func TestAccAppliesRideOutARestartOfTheAgent(t *testing.T) {
	t.Parallel()
	r := acctest.Any(t)
	cluster, restart := spareCluster(t, r)
	var group sync.WaitGroup
	var over atomic.Bool
	var lives atomic.Int32
	types := []string{"rancher2_secret_v2", "rancher2_config_map_v2", "rancher2_manifest"}
	for i := range 20 {
		typeName := types[i%len(types)]
		instance := r.Provider().Resource(typeName).DestroyAfterTest()
		group.Go(func() {
			for ; !over.Load(); time.Sleep(500 * time.Millisecond) {
				name := acctest.Name("restart")
				said := append(instance.TryApply(inCluster(typeName, cluster, name, "first")), instance.TryApply(inCluster(typeName, cluster, name, "second"))...)
				if failure := append(said, instance.TryDestroy()...).Errors(); failure != "" {
					t.Error(failure)
					return
				}
				lives.Add(1)
			}
		})
	}
	stop := sync.OnceFunc(func() {
		over.Store(true)
		group.Wait()
	})
	defer stop()
	restart()
	stop()
	t.Logf("%d objects were created, updated and destroyed", lives.Load())
	for _, kind := range []string{"Secret", "ConfigMap"} {
		left, err := inventory.ListManifests(t.Context(), r.Admin(), inventory.Query{ClusterID: cluster, APIVersion: "v1", Kind: kind, Namespace: "default"})
		acctest.Must(t, err)
		for _, entry := range left {
			if strings.HasPrefix(entry.Name, "restart-") {
				t.Errorf("%s is left over", entry.ImportID)
			}
		}
	}
}
