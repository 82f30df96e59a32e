package clusters_test

import (
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

const otherCredential = "cattle-global-data:cc-other"

// eachCloudOnVirtualClock is eachCloud for tests that wait.
func eachCloudOnVirtualClock(t *testing.T, test func(t *testing.T, r *acctest.Rancher, cloud importable)) {
	t.Helper()
	for name, cloud := range importables() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			acctest.OnVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
				r.Put("cloudCredential", credentialID, values{"name": "cloud"})
				r.Put("cloudCredential", otherCredential, values{"name": "other"})
				r.AddCloudPool("demo", cloud.pool("theirs"))
				test(t, r, cloud)
			})
		})
	}
}

func TestAPoolThatRancherHasNotSeenYetSurvivesAChange(t *testing.T) {
	t.Parallel()
	eachCloudOnVirtualClock(t, func(t *testing.T, r *acctest.Rancher, cloud importable) {
		cluster := r.Provider().Create(clusterType, cloud.config())
		r.Settle()
		r.AddCloudPool("demo", cloud.pool("first"))
		converge(cluster, cloud.config("a"))
		cloudHas(t, r, cloud, "a", "first", "theirs")

		// A change that is not about pools sets the operator to work too.
		r.AddCloudPool("demo", cloud.pool("second"))
		config := with(cloud.config("a"), cloud.credential, otherCredential)
		converge(cluster, config)
		cloudHas(t, r, cloud, "a", "first", "second", "theirs")

		requests := r.During(func() { cluster.Apply(with(config, "description", "new")) })
		acctest.Equal(t, "the requests for a new view, when the cloud's configuration stays", acctest.Count(requests, acctest.On("PATCH", "")), 0)
	})
}

func TestAnOwnerWhoMayNotAskForANewViewWaitsForRanchersNext(t *testing.T) {
	t.Parallel()
	eachCloudOnVirtualClock(t, func(t *testing.T, r *acctest.Rancher, cloud importable) {
		cluster := r.Provider().Create(clusterType, cloud.config())
		owner, _ := r.ClusterUser(cluster.ID(), "cluster-owner")
		cluster.Provider = owner.Provider()
		r.AddCloudPool("demo", cloud.pool("unseen"))
		id := cluster.ID()
		defer time.AfterFunc(5*time.Minute, func() { r.RefreshFromCloud(id) }).Stop()
		converge(cluster, cloud.config("a"))
		cloudHas(t, r, cloud, "a", "theirs", "unseen")
	})
}

func TestNoPoolIsSentWhileSyncingFailsAndANewCredentialEndsThat(t *testing.T) {
	t.Parallel()
	eachCloudOnVirtualClock(t, func(t *testing.T, r *acctest.Rancher, cloud importable) {
		cluster := r.Provider().Create(clusterType, cloud.config("a"))
		r.Settle()
		r.Edit("cloudCredential/"+credentialID, func(credential map[string]any) { credential["_expired"] = true })
		r.AddCloudPool("demo", cloud.pool("unseen"))
		requests := r.During(func() {
			acctest.Contains(t, cluster.TryApply(cloud.config("a", "b")).Errors(), "no pool was sent", "the security token has expired", "cloud credential")
		})
		acctest.Equal(t, "the updates", acctest.Count(requests, acctest.On("PUT", "")), 0)

		cluster.Refresh()
		converge(cluster, with(cloud.config("a", "b"), cloud.credential, otherCredential))
		cloudHas(t, r, cloud, "a", "b", "theirs", "unseen")
	})
}

func TestAnImportWithAWrongCredentialIsMendedInOneApply(t *testing.T) {
	t.Parallel()
	eachCloudOnVirtualClock(t, func(t *testing.T, r *acctest.Rancher, cloud importable) {
		r.Edit("cloudCredential/"+credentialID, func(credential map[string]any) { credential["_expired"] = true })
		cluster := r.Provider().Create(clusterType, cloud.config())
		converge(cluster, with(cloud.config("a"), cloud.credential, otherCredential))
		cloudHas(t, r, cloud, "a", "theirs")
	})
}

func TestABlockThatTakesOverAPoolChangesOnlyWhatItWrites(t *testing.T) {
	t.Parallel()
	for _, when := range []string{"in the create", "in an update"} {
		t.Run(when, func(t *testing.T) {
			t.Parallel()
			eachCloudOnVirtualClock(t, func(t *testing.T, r *acctest.Rancher, cloud importable) {
				// The last block names their pool. A GKE pool has two required arguments.
				config := func(pools []string, pairs ...any) values {
					config := cloud.config(append(pools, "theirs")...).Clone()
					block, list := cloud.path[:len("eks_config_v2")], cloud.path[len("eks_config_v2.0."):]
					theirs := config.Objects(block + "." + list)[len(pools)]
					if block == "gke_config_v2" {
						theirs["version"], theirs["initial_node_count"], theirs["config"] = "1.32", 7, values{"disk_size_gb": 200}
					}
					for i := 0; i < len(pairs); i += 2 {
						theirs[pairs[i].(string)] = pairs[i+1] //nolint:forcetypeassert // Names are strings.
					}
					return config
				}
				cluster := r.Provider().Resource(clusterType)
				if when == "in an update" {
					cluster.Apply(cloud.config())
				}
				converge(cluster, config(nil))
				cloudHas(t, r, cloud, "theirs")
				acctest.Equal(t, "the size in the state", cluster.State.Get(cloud.path+".0."+cloud.size), 7)

				// A block before it moves it to another index.
				converge(cluster, config([]string{"a"}))
				cloudHas(t, r, cloud, "a", "theirs")

				converge(cluster, config([]string{"a"}, cloud.size, 4))
				_, pools := inCloud(r)
				for key, value := range with(cloud.pool("theirs"), cloud.sizeWire, 4) {
					acctest.Equal(t, "after a resize, their pool's "+key, pools["theirs"][key], value)
				}
				// Once written, an argument is the configuration's, and leaving it out plans a change again.
				acctest.Equal(t, "the plan without the size", cluster.Plan(config([]string{"a"})).Action, acctest.Update)
			})
		})
	}
}
