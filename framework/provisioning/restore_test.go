package provisioning_test

import (
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

const shopID = "fleet-default/shop"

// builtSite is a cluster that Rancher builds, with one snapshot.
type builtSite struct {
	rancher  *acctest.Rancher
	provider *acctest.Provider
	cluster  *acctest.Resource
	// config is the cluster's, and request restores the snapshot.
	config, request values
}

func onBuiltCluster(t *testing.T, test func(*testing.T, builtSite)) {
	t.Helper()
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{Lag: time.Second}, func(t *testing.T, r *acctest.Rancher) {
		s := builtSite{rancher: r, provider: r.Provider(), config: values{
			"name": "shop", "kubernetes_version": "v1.33.1+rke2r1", "generate_kube_config": false,
			"rke_config": values{"machine_global_config": "cni: calico"},
		}}
		s.cluster = s.provider.Create("rancher2_cluster_v2", s.config)
		s.request = values{"cluster_id": shopID}
		s.request = with(s.request, "name", snapshotOf(t, s.provider, s.request))
		test(t, s)
	})
}

func (s builtSite) storedRequest() values {
	return values(s.rancher.Objects()["local/provisioning.cattle.io.cluster/"+shopID]).Object("spec.rkeConfig.etcdSnapshotRestore")
}

func TestTheRestoreActionAndTheBlockCanBeMixed(t *testing.T) {
	onBuiltCluster(t, func(t *testing.T, s builtSite) {
		acctest.Contains(t, s.provider.Invoke(restore, s.request), "The etcd restore has finished")
		byAction := s.storedRequest()
		s.cluster.Converged(s.config)
		s.config = with(s.config, "labels", values{"a": "b"})
		s.cluster.Apply(s.config)
		acctest.Equal(t, "the request after another change", s.storedRequest(), byAction)

		s.config = with(s.config, "rke_config.etcd_snapshot_restore", values{"name": s.request["name"], "generation": 1})
		s.cluster.Apply(s.config)
		acctest.Equal(t, "the block's generation", s.storedRequest()["generation"], 1)
		s.provider.Invoke(restore, s.request)
		s.cluster.Converged(s.config)
	})
}

func TestTheRestoreActionHasTheChecksOfTheBlock(t *testing.T) {
	onBuiltCluster(t, func(t *testing.T, s builtSite) {
		for want, config := range map[string]values{
			"not one of the snapshots":     with(s.request, "name", "nope"),
			"restore_rke_config cannot be": with(s.request, "name", "nope", "local_file", true, "restore_rke_config", "all"),
		} {
			acctest.Contains(t, failure(s.provider, restore, config), want)
		}
		acctest.Equal(t, "the request", s.storedRequest(), nil)
	})
}

func TestARestoreReplacesOneThatHasFailed(t *testing.T) {
	onBuiltCluster(t, func(t *testing.T, s builtSite) {
		said := failure(s.provider, restore, with(s.request, "name", "nope", "local_file", true))
		acctest.Contains(t, said, "has failed", "stays down")
		acctest.Contains(t, s.provider.Invoke(restore, s.request), "has finished")
		s.cluster.Converged(s.config)
	})
}

func TestARestoreCuresAFailedKeyRotation(t *testing.T) {
	onBuiltCluster(t, func(t *testing.T, s builtSite) {
		s.rancher.FailPlans(shopID, "secrets-encrypt")
		acctest.Contains(t, failure(s.provider, rotateKeys, values{"cluster_id": shopID}), "has failed")
		acctest.Contains(t, s.provider.Invoke(restore, s.request), "has finished")
		acctest.Equal(t, "the warnings of a refresh", s.cluster.Refresh().Warnings(), "")
	})
}

func TestARestoreOfTheVersionWarnsOfTheNextApply(t *testing.T) {
	onBuiltCluster(t, func(t *testing.T, s builtSite) {
		s.cluster.Apply(with(s.config, "kubernetes_version", "v1.34.1+rke2r1"))
		_, said := s.provider.TryInvoke(restore, with(s.request, "restore_rke_config", "KubernetesVersion"))
		acctest.Equal(t, "the errors", said.Errors(), "")
		acctest.Contains(t, said.Warnings(), "now has the Kubernetes version v1.33.1+rke2r1")
		s.cluster.Converged(s.config)
	})
}
