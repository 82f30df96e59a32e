package provisioning_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestWhatOthersSetIsNotPlannedAwayByAConfigurationThatLacksIt(t *testing.T) {
	t.Parallel()
	r, p := startWithMachines(t)
	config := withPools(pool("a"))
	cluster := p.Create(clusterType, config)
	const drain = "spec.rkeConfig.upgradeStrategy.workerDrainOptions"
	edit(r, clusterKey, func(o values) {
		o.Set(drain+".preDrainHooks", []values{{"annotation": "example.test/hook"}})
		o.Set("spec.webhookDeploymentCustomization", values{"replicaCount": 2})
		o.Objects(wirePools)[0].Set("userdata.inlineUserdata", "#cloud-config")
	})
	before := stored(r, clusterKey)
	for _, instance := range []*acctest.Resource{cluster, cluster.Inherited()} {
		instance.Converged(config)
	}
	cluster.Apply(with(config, "rke_config.upgrade_strategy.worker_drain_options", values{"force": true}))
	for _, path := range []string{drain + ".preDrainHooks", "spec.webhookDeploymentCustomization", wirePools + ".0.userdata"} {
		acctest.Equal(t, path, stored(r, clusterKey).Get(path), before.Get(path))
	}
}

func TestAutoscalingBounds(t *testing.T) {
	t.Parallel()
	r, p := startWithMachines(t)
	workers := func(pairs ...any) values {
		return withPools(pool("a"), pool("b", pairs...))
	}
	cluster := p.Create(clusterType, workers())
	for _, bounds := range [][2]any{{0, 3}, {2, 4}, {0, 4}, {nil, nil}, {1, 2}, {nil, nil}} {
		config := workers("autoscaling_min_size", bounds[0], "autoscaling_max_size", bounds[1])
		cluster.Apply(config)
		cluster.Converged(config)
		held := stored(r, clusterKey).Objects(wirePools)[1]
		acctest.Equal(t, "the bounds", [2]any{held["autoscalingMinSize"], held["autoscalingMaxSize"]}, bounds)
	}
	for want, config := range map[string]values{
		"give both":  workers("autoscaling_max_size", 3),
		"is above":   workers("autoscaling_min_size", 4, "autoscaling_max_size", 3),
		"at least 1": withPools(pool("a", "etcd_role", true, "autoscaling_min_size", 0, "autoscaling_max_size", 3)),
	} {
		acctest.Contains(t, cluster.Validate(config).Errors(), want)
	}
}

func TestEncryptionKeysRotateOnlyForAHigherGeneration(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	rke2 := demo("kubernetes_version", olderRKE2)
	at := func(generation int) values {
		return with(rke2, "rke_config.rotate_encryption_keys.generation", generation)
	}
	cluster := p.Create(clusterType, rke2)
	cluster.Apply(at(2))
	acctest.Equal(t, "the generation", stored(r, clusterKey).Int("spec.rkeConfig.rotateEncryptionKeys.generation"), 2)
	cluster.Converged(at(1))
	cluster.Converged(with(rke2, "rke_config", values{}))
}

func TestAnArgumentThatRancherIsTooOldForFailsThePlan(t *testing.T) {
	t.Parallel()
	r, p := startWithMachines(t, standin.Options{Version: "2.12"})
	cluster, webhook := p.Create(clusterType, withPools(pool("a"))), demo("webhook_deployment_customization.replica_count", 2)
	for want, config := range map[string]values{
		"webhook_deployment_customization needs Rancher 2.15": webhook,
		"autoscaling_max_size needs Rancher 2.13":             withPools(pool("a", "autoscaling_min_size", 0, "autoscaling_max_size", 3)),
		"user_data needs Rancher 2.14":                        withPools(pool("a", "user_data", "#cloud-config")),
	} {
		for _, instance := range []*acctest.Resource{cluster, p.Resource(clusterType)} {
			acctest.Contains(t, instance.TryPlan(config).Diagnostics.Errors(), want, "this is v2.12")
		}
	}
	// A build with no version can be judged only by what it drops.
	r.Edit("setting/server-version", func(o map[string]any) { o["default"] = "dev" })
	acctest.Contains(t, cluster.Apply(webhook).Warnings(), "webhook_deployment_customization", "2.15")
}
