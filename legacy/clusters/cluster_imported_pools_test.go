package clusters_test

import (
	"slices"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

// importable is one cloud: how a cluster is imported from it with some pools, and how it holds a pool.
type importable struct {
	config func(pools ...string) values
	path   string
	pool   func(name string) values
	// size is an argument of a pool's block, and sizeWire its field in the cloud. credential is the path of the cloud credential.
	size, sizeWire, credential string
}

func importables() map[string]importable {
	return map[string]importable{
		"eks": {
			func(pools ...string) values {
				return eks("imported", true, "public_access", nil, "kubernetes_version", "1.34", "node_groups", named(pools...))
			},
			"eks_config_v2.0.node_groups",
			func(name string) values {
				return values{
					"nodegroupName": name, "desiredSize": 7, "maxSize": 9, "version": "1.32", "subnets": []any{"theirs"},
					"instanceType": "m5.large", "labels": values{"team": "blue"}, "launchTemplate": values{"id": "lt-1", "name": "own", "version": 3},
				}
			},
			"desired_size", "desiredSize", "eks_config_v2.cloud_credential_id",
		},
		"aks": {
			func(pools ...string) values { return aks("imported", true, "node_pools", named(pools...)) },
			"aks_config_v2.0.node_pools",
			func(name string) values {
				return values{"name": name, "count": 7, "vmSize": "theirs", "mode": "User", "enableAutoScaling": true, "minCount": 3, "maxCount": 9, "orchestratorVersion": "1.32"}
			},
			"count", "count", "aks_config_v2.cloud_credential_id",
		},
		"gke": {
			func(pools ...string) values { return gke("imported", true, "node_pools", gkePools(pools...)) },
			"gke_config_v2.0.node_pools",
			func(name string) values {
				return values{
					"name": name, "initialNodeCount": 7, "version": "1.32", "maxPodsConstraint": 55,
					"autoscaling": values{"enabled": true, "minNodeCount": 3, "maxNodeCount": 9}, "config": values{"diskSizeGb": 200, "localSsdCount": 0, "preemptible": true},
				}
			},
			"initial_node_count", "initialNodeCount", "gke_config_v2.google_credential_secret",
		},
	}
}

func eachCloud(t *testing.T, test func(t *testing.T, r *acctest.Rancher, p *acctest.Provider, cloud importable), except ...string) {
	t.Helper()
	for name, cloud := range importables() {
		if slices.Contains(except, name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, p := startHosted(t)
			r.AddCloudPool("demo", cloud.pool("theirs"))
			test(t, r, p, cloud)
		})
	}
}

func inCloud(r *acctest.Rancher) (names []string, pools map[string]values) {
	r.Settle()
	pools = map[string]values{}
	for _, pool := range r.CloudPools("demo") {
		name := values(pool).String("name") + values(pool).String("nodegroupName")
		names, pools[name] = append(names, name), pool
	}
	slices.Sort(names)
	return names, pools
}

// cloudHas checks the names of the pools, and that the one which was there first is as it was.
func cloudHas(t *testing.T, r *acctest.Rancher, cloud importable, want ...string) {
	t.Helper()
	names, pools := inCloud(r)
	acctest.Equal(t, "the pools in the cloud", names, want)
	for key, value := range cloud.pool("theirs") {
		acctest.Equal(t, "their pool's "+key, pools["theirs"][key], value)
	}
}

func TestAnImportedClusterKeepsThePoolsThatTheStateNeverHeld(t *testing.T) {
	t.Parallel()
	eachCloud(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider, cloud importable) {
		cluster := p.Create(clusterType, cloud.config())
		converge(cluster, cloud.config("a", "b"))
		cloudHas(t, r, cloud, "a", "b", "theirs")
		acctest.Equal(t, "the pools in the state", len(cluster.State.Objects(cloud.path)), 2)

		r.AddCloudPool("demo", cloud.pool("later"))
		r.RefreshFromCloud(cluster.ID())
		cluster.Converged(cloud.config("a", "b"))
		converge(cluster, cloud.config("a"))
		cloudHas(t, r, cloud, "a", "later", "theirs")
		converge(cluster, cloud.config("a", "c"))
		cloudHas(t, r, cloud, "a", "c", "later", "theirs")
		converge(cluster, cloud.config())
		cloudHas(t, r, cloud, "later", "theirs")
	})
}

func TestAClusterThatIsImportedWithPoolsKeepsItsOthers(t *testing.T) {
	t.Parallel()
	eachCloud(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider, cloud importable) {
		release := r.HoldClusters()
		cluster := p.Resource(clusterType)
		acctest.Contains(t, cluster.TryApply(with(cloud.config("a"), "timeouts.create", "300ms")).Errors(), "timed out")
		release()
		cloudHas(t, r, cloud, "theirs")
		acctest.Equal(t, "the warnings", converge(cluster, cloud.config("a")).Warnings(), "")
		cloudHas(t, r, cloud, "a", "theirs")
	})
}

func TestNoPoolIsSentWhileRancherHasNotListedTheClouds(t *testing.T) {
	t.Parallel()
	eachCloud(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider, cloud importable) {
		cluster := p.Create(clusterType, cloud.config())
		r.Settle()
		edit(r, cluster, func(o values) { delete(o, cloud.path[:3]+"Status") })
		acctest.Contains(t, cluster.TryApply(with(cloud.config("a"), "timeouts.update", "300ms")).Errors(), "would delete any that it has missed")
		cloudHas(t, r, cloud, "theirs")
		r.RefreshFromCloud(cluster.ID())
		converge(cluster, cloud.config("a"))
		cloudHas(t, r, cloud, "a", "theirs")
	})
}

func TestPoolsThatHadNoEffectGetNoneUntilAnImport(t *testing.T) {
	t.Parallel()
	eachCloud(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider, cloud importable) {
		cluster := p.Load(clusterType, 2, p.Create(clusterType, cloud.config()).State)
		config := cloud.config("theirs", "a")
		plan := cluster.Plan(config)
		acctest.Equal(t, "the plan", plan.Action, acctest.NoOp)
		acctest.Contains(t, plan.Diagnostics.Warnings(), "node_pools is held back")
		const other = "cattle-global-data:cc-other"
		r.Put("cloudCredential", other, values{"name": "other"})
		converge(cluster, with(config, cloud.credential, other))
		cloudHas(t, r, cloud, "theirs")

		converge(p.Import(clusterType, cluster.ID()), cloud.config("a"))
		cloudHas(t, r, cloud, "a", "theirs")
		p.Import(clusterType, cluster.ID()).Converged(cloud.config())
	}, "eks")
}
