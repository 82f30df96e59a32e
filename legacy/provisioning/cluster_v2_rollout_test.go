package provisioning_test

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// virtually runs a test on a virtual clock.
func virtually(t *testing.T, name string, test func(t *testing.T)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		synctest.Test(t, test)
	})
}

func TestAnUpdateEndsOnlyAfterItsRollout(t *testing.T) {
	t.Parallel()
	before := withPools(pool("a"), pool("b"))
	changes := map[string]values{
		"version":  with(before, "kubernetes_version", "v1.34.2+k3s1"),
		"a false":  with(before, "rke_config.machine_global_config", "selinux: false"),
		"quantity": withPools(pool("a", "quantity", 3), pool("b")),
		"new pool": withPools(pool("a"), pool("b"), pool("inserted")),
		"one less": withPools(pool("a")),
	}
	for name, after := range changes {
		for server, c := range map[string]struct {
			version string
			hidden  bool
			lag     time.Duration
		}{
			"2.15": {version: "2.15", lag: 8 * time.Second}, "2.12": {version: "2.12", lag: 8 * time.Second},
			"no control plane in sight": {version: "2.15", hidden: true, lag: 8 * time.Second},
		} {
			virtually(t, name+"/"+server, func(t *testing.T) {
				r, p := startWithMachines(t, standin.Options{InMemory: true, Version: c.version, Lag: c.lag})
				if c.hidden {
					r.Inject(standin.Fault{Match: acctest.On("GET", "rkecontrolplanes"), Status: http.StatusNotFound})
				}
				cluster := p.Create(clusterType, before)
				r.Settle()
				release := r.HoldClusters()
				const held = 5 * time.Minute
				time.AfterFunc(held, release)
				started := time.Now()
				cluster.Apply(after)
				if took := time.Since(started); took < held || took > held+time.Minute {
					t.Errorf("the update took %s, and its rollout %s", took, held)
				}
				cluster.Converged(after)
			})
		}
	}
}

func TestAnUpdateThatRollsNothingOutEndsSoon(t *testing.T) {
	t.Parallel()
	virtually(t, "as its owner", func(t *testing.T) {
		r, _ := startWithMachines(t, standin.Options{InMemory: true})
		cluster := asStandardUser(r).Create(clusterType, withPools(pool("a")))
		r.HoldClusters()
		started := time.Now()
		cluster.Apply(with(withPools(pool("a")), "enable_network_policy", true))
		if took := time.Since(started); took > 10*time.Second {
			t.Errorf("the update took %s", took)
		}
	})
}
