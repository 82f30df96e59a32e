package provisioning_test

import (
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
)

func TestAFailedKeyRotationCanBeWithdrawn(t *testing.T) {
	t.Parallel()
	failure := []string{"encryption key rotation", "has failed", `"demo-node"`, "Restore a snapshot", "withdraw = true"}
	block := func(c running) values { return with(c.config, "rke_config.rotate_encryption_keys.generation", 1) }
	starts := map[string]func(running) (config values){
		"action": func(c running) values {
			c.actionFails(rotateKeys, c.target, failure...)
			return c.config
		},
		"block": func(c running) values {
			c.atOnce(func() { acctest.Contains(c.t, c.TryApply(block(c)).Errors(), failure...) })
			return block(c)
		},
	}
	ends := map[string]func(c running, config values, snapshot string) values{
		"the action": func(c running, config values, _ string) values {
			acctest.Contains(c.t, c.provider().Invoke(rotateKeys, with(c.target, "withdraw", true)), "is withdrawn")
			return config
		},
		"a restore": func(c running, config values, snapshot string) values {
			c.Apply(restoring(config, snapshot, 1))
			return restoring(config, snapshot, 1)
		},
		"removing the block": func(c running, _ values, _ string) values {
			acctest.Contains(c.t, c.Apply(c.config).Warnings(), "will be withdrawn")
			return c.config
		},
	}
	for startName, begin := range starts {
		for endName, end := range ends {
			if startName == "action" && endName == "removing the block" {
				continue
			}
			t.Run(startName+"/by "+endName, func(t *testing.T) {
				t.Parallel()
				onRunningCluster(t, "", nil, func(t *testing.T, c running) {
					snapshot := c.snapshot()
					c.FailPlans(c.ID(), "secrets-encrypt rotate")
					config := begin(c)
					acctest.Contains(t, c.Refresh().Warnings(), failure...)
					c.Converged(config)
					c.writesNothing(func() { c.actionFails(takeSnapshot, c.target, "cannot start", "withdraw = true") })

					config = end(c, config, snapshot)
					acctest.Equal(t, "the request, and whether it is ready", []any{c.plane().Get("spec.rotateEncryptionKeys"), c.plane().Holds("Ready")}, []any{nil, true})
					c.Converged(config)
					c.Apply(with(config, "kubernetes_version", newerRKE2))
					acctest.Equal(t, "the request after a later update", c.plane().Get("spec.rotateEncryptionKeys"), nil)
					acctest.Contains(t, c.provider().Invoke(rotateKeys, with(c.target, "withdraw", true)), "no unfinished")
					c.snapshot()
				})
			})
		}
	}
}

func TestARotationFromElsewhereIsNotWithdrawn(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "", nil, func(t *testing.T, c running) {
		c.HoldClusters()
		clusters := c.Admin().Kubernetes("local", "provisioning.cattle.io.clusters")
		_, err := clusters.Update(t.Context(), c.ID(), func(cluster values) error {
			cluster.Set("spec.rkeConfig.rotateEncryptionKeys.generation", 1)
			return nil
		})
		acctest.Must(t, err)
		c.Settle()
		c.Converged(c.config)
	})
}

func TestK3sRotatesKeysOnlyIfItEncrypts(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "", []any{"kubernetes_version", "v1.34.2+k3s1"}, func(t *testing.T, c running) {
		c.writesNothing(func() {
			c.actionFails(rotateKeys, c.target, "secrets-encryption: true")
			acctest.Contains(t, c.TryApply(with(c.config, "rke_config.rotate_encryption_keys.generation", 1)).Errors(), "secrets-encryption: true")
		})
		c.Apply(with(c.config, "rke_config.machine_global_config", "secrets-encryption: true"))
		c.provider().Invoke(rotateKeys, c.target)
	})
}

func TestServicesThatWouldRotateNothingOrStopTheServerAreRefused(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "", nil, func(t *testing.T, c running) {
		for want, services := range map[string][]string{
			`picks none for "supervisor"`: {"supervisor"}, `Add "rke2-server"`: {"etcd", "supervisor"},
			`names "k3s-server"`: {"kubelet", "k3s-server"}, `names "k3s-controller"`: {"K3s-Controller"},
		} {
			c.writesNothing(func() {
				c.actionFails(rotateCertificates, with(c.target, "services", services), want)
				acctest.Contains(t, c.TryPlan(with(c.config, "rke_config.rotate_certificates", values{"generation": 1, "services": services})).Diagnostics.Errors(), want)
			})
		}
		c.provider().Invoke(rotateCertificates, with(c.target, "services", []string{"supervisor", "rke2-server"}))
	})
}

func TestANewCertificateRotationReplacesAStuckOne(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "", threeNodes(), func(t *testing.T, c running) {
		c.FailPlans(c.ID(), "demo-a-1: certificate rotate")
		c.actionFails(rotateCertificates, c.target, "certificate rotation", `node "demo-a-1" has failed`, "start a new rotation")
		c.FailPlans(c.ID(), "")
		c.atOnce(func() { acctest.Contains(t, c.provider().Invoke(rotateCertificates, c.target), "this one replaces it") })
		acctest.Equal(t, "whether the last node is done", c.plane().Holds("Ready"), true)

		// A node that hangs reports no failure.
		release := c.HoldClusters()
		c.actionFails(rotateCertificates, with(c.target, "timeouts.invoke", "30s"), "timed out")
		time.AfterFunc(15*time.Minute, release)
		acctest.Contains(t, c.provider().Invoke(rotateCertificates, c.target), "this one replaces it")
	})
}

func TestRemovingAStuckCertificateRotationLeavesNothingPaused(t *testing.T) {
	t.Parallel()
	onRunningCluster(t, "", nil, func(t *testing.T, c running) {
		c.FailPlans(c.ID(), "certificate rotate")
		acctest.Contains(t, c.TryApply(with(c.config, "rke_config.rotate_certificates.generation", 1)).Errors(), "certificate rotation", "has failed")
		c.Apply(c.config)
		acctest.Equal(t, "ready", c.plane().Holds("Ready"), true)
	})
}
