package provisioning_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestAnUpdateKeepsWhatOthersSet(t *testing.T) {
	t.Parallel()
	r, p := startWithMachines(t)
	cluster := p.Create(clusterType, withPools(pool("a"), pool("b", "quantity", 2)))
	owners := []any{map[string]any{"kind": "Bundle", "name": "fleet"}}
	edit(r, clusterKey, func(o values) {
		o.Set("metadata.ownerReferences", owners)
		o.Set("spec.rkeConfig.machineSelectorConfig", []values{{"config": values{"secrets-encryption": true}}})
		o.Set("spec.rkeConfig.rotateEncryptionKeys", values{"generation": 3})
		o.Set("spec.redeploySystemAgentGeneration", 4)
		scaled := o.Objects(wirePools)[1]
		scaled["autoscalingMinSize"], scaled["autoscalingMaxSize"], scaled["quantity"] = 1, 9, 7
		scaled["displayName"], scaled["dynamicSchemaSpec"] = "From the UI", "as the pool was made"
	})
	cluster.Converged(withPools(pool("a"), pool("b", "quantity", 2)))
	before := stored(r, clusterKey)

	config := with(withPools(pool("a"), pool("inserted"), pool("b", "quantity", 2)), "kubernetes_version", "v1.34.2+k3s1")
	cluster.Apply(config)
	cluster.Converged(config)
	after := stored(r, clusterKey)
	for _, path := range []string{"metadata.finalizers", "metadata.ownerReferences", "spec.rkeConfig.rotateEncryptionKeys", "spec.redeploySystemAgentGeneration", wirePools + ".0"} {
		acctest.Equal(t, path, after.Get(path), before.Get(path))
	}
	acctest.Equal(t, "the pool that moved", after.Get(wirePools+".2"), before.Get(wirePools+".1"))
	acctest.Equal(t, "the new pool's autoscaling", after.Get(wirePools+".1.autoscalingMaxSize"), nil)
	acctest.Equal(t, "the new pool's display name", after.Get(wirePools+".1.displayName"), "inserted")
}

func TestAnS3RetentionFromTheUIStaysUntilOneIsGiven(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	const argument, wire = "rke_config.etcd.s3_config.retention", "spec.rkeConfig.etcd.s3.retention"
	config := demo("rke_config.etcd.s3_config", values{"bucket": "b", "endpoint": "s3.example.test"})
	cluster := p.Create(clusterType, config)
	edit(r, clusterKey, func(o values) { o.Set(wire, 9) })
	cluster.Converged(config)
	cluster.Apply(with(config, "rke_config.etcd.s3_config.folder", "f"))
	acctest.Equal(t, "the retention", stored(r, clusterKey).Get(wire), 9)
	cluster.Apply(with(config, argument, 0))
	cluster.Converged(with(config, argument, 0))
	acctest.Equal(t, "the retention set to 0", stored(r, clusterKey).Get(wire), nil)
}

func TestAnUpdateStartsOverOnAConflict(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	cluster := p.Create(clusterType, demo())
	race := sync.OnceFunc(func() { edit(r, clusterKey, func(o values) { o.Set("spec.rkeConfig.provisionGeneration", 5) }) })
	r.OnRequest(func(request acctest.Request) {
		if request.Method == http.MethodPut {
			race()
		}
	})
	requests := r.During(func() { cluster.Apply(demo("kubernetes_version", "v1.34.2+k3s1")) })
	acctest.Equal(t, "the conflicts", acctest.Count(requests, func(request acctest.Request) bool { return request.Status == http.StatusConflict }), 1)
	acctest.Equal(t, "the other write", stored(r, clusterKey).Get("spec.rkeConfig.provisionGeneration"), 5)
	acctest.Equal(t, "the version", stored(r, clusterKey).Get("spec.kubernetesVersion"), "v1.34.2+k3s1")
}

func TestAClusterWithoutRKEConfigNeverGetsOne(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	p.Create(clusterType, demo())
	edit(r, clusterKey, func(o values) { o.Delete("spec.rkeConfig") })
	p.Import(clusterType, "fleet-default/demo").Apply(demo("default_cluster_role_for_project_members", "cluster-member"))
	acctest.Equal(t, "rkeConfig", stored(r, clusterKey).Get("spec.rkeConfig"), nil)
}

func TestUnknownStaysUnknown(t *testing.T) {
	t.Parallel()
	_, p := startWithMachines(t)
	fresh := pool("new", "cloud_credential_secret_name", acctest.Unknown,
		"machine_config", values{"api_version": "rke-machine-config.cattle.io/v1", "kind": acctest.Unknown, "name": acctest.Unknown})
	config := with(withPools(pool("a"), fresh, pool("b")), "rke_config.chart_values", acctest.Unknown,
		"rke_config.etcd.s3_config", values{"bucket": "b", "endpoint": acctest.Unknown, "cloud_credential_name": acctest.Unknown})
	for _, cluster := range []*acctest.Resource{p.Resource(clusterType), p.Create(clusterType, withPools(pool("a"), pool("b")))} {
		planned := cluster.Plan(config).Planned.Object("rke_config.0")
		for _, path := range []string{
			"machine_pools.1.machine_config.0.kind", "machine_pools.1.machine_config.0.name", "machine_pools.1.cloud_credential_secret_name",
			"chart_values", "etcd.0.s3_config.0.endpoint", "etcd.0.s3_config.0.cloud_credential_name",
		} {
			acctest.Equal(t, path, planned.Get(path), acctest.Unknown)
		}
	}
}

func TestAnUnknownFlagIsAChangeEvenFromFalse(t *testing.T) {
	t.Parallel()
	_, p := startWithMachines(t)
	plan := p.Create(clusterType, withPools(pool("a", "paused", false))).Plan(withPools(pool("a", "paused", acctest.Unknown)))
	acctest.Equal(t, "the flag", plan.Planned.Get("rke_config.0.machine_pools.0.paused"), acctest.Unknown)
	acctest.Equal(t, "the version", plan.Planned["resource_version"], acctest.Unknown)
}

func TestAPlanPromisesNothingThatItMayNotKeep(t *testing.T) {
	t.Parallel()
	_, p := start(t)
	const path = "rke_config.0.registries.0.configs"
	config := func(hosts ...values) values { return demo("rke_config.registries.configs", hosts) }
	a, z := values{"hostname": "a"}, values{"hostname": "z", "tls_secret_name": "tls"}
	cluster, unknown := p.Create(clusterType, config(a, z)), with(z, "tls_secret_name", acctest.Unknown)
	cluster.Converged(config(z, a))
	acctest.Equal(t, "in another order", cluster.Plan(config(unknown, a)).Planned.Get(path), acctest.Unknown)
	maybeEmpty := with(config(a, z), "local_auth_endpoint.enabled", acctest.Unknown)
	acctest.Equal(t, "a block that may turn out empty", cluster.Plan(maybeEmpty).Planned["local_auth_endpoint"], acctest.Unknown)
	acctest.Equal(t, "in the state's order", cluster.Plan(config(a, unknown)).Planned.String(path+".1.hostname"), "z")
}

func TestADataDirectoryThatRancherWouldRefuseFailsThePlan(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := func(path string) values { return demo("rke_config.data_directories.k8s_distro", path) }
	cluster := p.Create(clusterType, config("/srv"))
	acctest.Equal(t, "the warnings", cluster.Plan(config(acctest.Unknown)).Diagnostics.Warnings(), "")
	acctest.Contains(t, cluster.TryPlan(config("/opt")).Diagnostics.Errors(), "refuses a change", `k8s_distro back to "/srv"`)
	acctest.Equal(t, "the plan with another name", cluster.Plan(with(config("/opt"), "name", "other")).Action, acctest.Replace)

	r.Settle()
	edit(r, clusterKey, func(o values) {
		o.Set("spec.agentEnvVars", []any{values{"name": "CATTLE_AGENT_VAR_DIR", "value": "/agent"}})
	})
	cluster.Refresh()
	moved := with(config("/srv"), "rke_config.data_directories.system_agent", "/agent")
	cluster.Apply(moved)
	cluster.Converged(moved)
}

func TestAManifestComparesByMeaning(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := func(text string) values { return demo("rke_config.additional_manifest", text) }
	cluster := p.Create(clusterType, config("\t---\n\tkind: A\n\tb: 1\n\t---\n\tkind: B\n"))
	acctest.Equal(t, "the manifest", stored(r, clusterKey).Get("spec.rkeConfig.additionalManifest"), "---\nkind: A\nb: 1\n---\nkind: B\n")
	cluster.Converged(config("# why\r\nb: 1\r\nkind: A\r\n--- # next\r\nkind: B"))
	for _, text := range []string{"kind: A\nb: 1\n---\nkind: C\n", "kind: A\nb: 1\n", ""} {
		acctest.Equal(t, "the plan for "+text, cluster.Plan(config(text)).Action, acctest.Update)
	}
}

func TestBlocksThatWereNeverAppliedStayUnchanged(t *testing.T) {
	t.Parallel()
	r, p := startWithMachines(t)
	cluster := p.Create(clusterType, with(withPools(pool("a")),
		"rke_config.machine_selector_config", values{"config": "kubelet-arg: [max-pods=112]"},
		"rke_config.etcd.snapshot_retention", 7, "rke_config.networking.stack_preference", "dual")).Inherited()
	before := stored(r, clusterKey).Object("spec.rkeConfig")
	config := demo("rke_config.additional_manifest", "# new")
	cluster.Apply(config)
	cluster.Converged(config)
	acctest.Equal(t, "rkeConfig", stored(r, clusterKey).Get("spec.rkeConfig"), with(before, "additionalManifest", "# new"))
}

func TestYAMLComparesByMeaning(t *testing.T) {
	t.Parallel()
	_, p := start(t)
	config := func(text string) values {
		return demo("rke_config.machine_global_config", text, "rke_config.chart_values", text, "rke_config.machine_selector_config", values{"config": text})
	}
	cluster := p.Create(clusterType, config("a: 1\nb:\n  c: [x, z]\n"))
	for _, text := range []string{
		"b:\n  c: [x, z]\na: 1", "# why\na: 1 # one\nb: {c: [x, z]}\n", "a: 1\r\nb:\r\n  c:\r\n  - x\r\n  - z\r\n",
		"    a: 1\n    b:\n          c: [x, z]\n\n", `{"b": {"c": ["x", "z"]}, "a": 1}`, "---\na: 1\nb: {c: [x, z]}",
	} {
		cluster.Converged(config(text))
	}
	acctest.Equal(t, "the plan for another order of a list", cluster.Plan(config("a: 1\nb: {c: [z, x]}")).Action, acctest.Update)
	acctest.Contains(t, cluster.Validate(demo("rke_config.chart_values", "a: 1\nb: 2\n  c: 3\n")).Errors(), "chart_values", "line 3")
}

func TestWhatTheWebhookAddsIsNoChange(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	const args = "spec.rkeConfig.machineGlobalConfig.kube-apiserver-arg"
	config := demo("default_pod_security_admission_configuration_template_name", "rancher-restricted",
		"rke_config.machine_global_config", "kube-apiserver-arg: [b=2, a=1]")
	cluster := p.Create(clusterType, config)
	acctest.Contains(t, stored(r, clusterKey).String(args+".0"), "admission-control-config-file=")
	cluster.Converged(config)

	edit(r, clusterKey, func(o values) { o.Set(args, []string{"a=1", o.String(args + ".0"), "b=2"}) })
	cluster.Converged(config)
	edit(r, clusterKey, func(o values) { o.Set(args, []string{"a=1"}) })
	cluster.Refresh()
	acctest.Equal(t, "the plan for a lost argument", cluster.Plan(config).Action, acctest.Update)

	bare := demo("default_pod_security_admission_configuration_template_name", "rancher-restricted", "name", "bare")
	p.Create(clusterType, bare).Converged(bare)
}

func TestAgentCustomizationIsReadBack(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	const agent = "cluster_agent_deployment_customization"
	config := demo(agent, values{
		"override_affinity":              "{\n  \"nodeAffinity\": {\"preferredDuringSchedulingIgnoredDuringExecution\": [{\"weight\": 1, \"preference\": {}}]}\n}\n",
		"override_resource_requirements": values{"cpu_limit": "0.8", "memory_limit": "1024Mi"},
	})
	cluster := p.Create(clusterType, config)
	limits := func(cpu string) {
		edit(r, clusterKey, func(o values) {
			o.Set("spec.clusterAgentDeploymentCustomization.overrideResourceRequirements.limits", values{"cpu": cpu, "memory": "1Gi"})
		})
	}
	limits("800m")
	cluster.Converged(config)
	p.Import(clusterType, cluster.ID()).Converged(config)
	limits("900m")
	cluster.Refresh()
	acctest.Contains(t, strings.Join(cluster.Plan(config).Changed, " "), "cpu_limit")
	acctest.Contains(t, cluster.Validate(with(config, agent+".override_resource_requirements.cpu_limit", "lots")).Errors(), "cpu_limit")
}

func TestZerosAndNegativesMeanWhatTheySay(t *testing.T) {
	t.Parallel()
	r, p := startWithMachines(t)
	config := with(withPools(pool("a", "quantity", 0)), "local_auth_endpoint.enabled", false,
		"rke_config.upgrade_strategy.worker_drain_options", values{"grace_period": -1, "ignore_daemon_sets": false})
	p.Create(clusterType, config).Converged(config)
	rke := stored(r, clusterKey).Object("spec.rkeConfig")
	acctest.Equal(t, "the grace period", rke.Get("upgradeStrategy.workerDrainOptions.gracePeriod"), -1)
	acctest.Equal(t, "ignoreDaemonSets", rke.Get("upgradeStrategy.workerDrainOptions.ignoreDaemonSets"), false)
	acctest.Equal(t, "the quantity", rke.Get("machinePools.0.quantity"), 0)
}

func TestNoBlockIsIgnoredInSilence(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := demo(
		"fleet_agent_deployment_customization", []values{
			{"override_resource_requirements": []values{{"cpu_request": "1"}, {"memory_request": "2Mi"}}},
			{"append_tolerations": values{"key": "ignored"}},
		},
		"rke_config.data_directories", []values{{"k8s_distro": "/srv/first"}, {"system_agent": "/srv/second"}},
		"rke_config.local_auth_endpoint", values{"enabled": true, "fqdn": "ignored.example.test"},
	)
	cluster := p.Resource(clusterType)
	acctest.Contains(t, cluster.Apply(config).Warnings(), "Only the first fleet_agent_deployment_customization block counts",
		"Only the last override_resource_requirements block counts", "Only the first data_directories block counts", "rke_config.local_auth_endpoint is ignored")
	cluster.Converged(config)
	spec := stored(r, clusterKey).Object("spec")
	acctest.Equal(t, "the agent", spec.Get("fleetAgentDeploymentCustomization"), values{"overrideResourceRequirements": values{"requests": values{"memory": "2Mi"}}})
	acctest.Equal(t, "the directories", spec.Get("rkeConfig.dataDirectories"), values{"k8sDistro": "/srv/first"})
	acctest.Equal(t, "the endpoint", spec.Get("localClusterAuthEndpoint"), nil)
}

func TestTheEndpointTakesTheClustersOwnAuthority(t *testing.T) {
	t.Parallel()
	r, p := startWithMachines(t)
	config := with(withPools(pool("a")), "local_auth_endpoint", values{"enabled": true, "fqdn": "api.example.test", "use_internal_ca_certs": true})
	cluster := p.Create(clusterType, config)
	cluster.Converged(config)
	acctest.Equal(t, "caCerts", stored(r, clusterKey).Get("spec.localClusterAuthEndpoint.caCerts"), r.CACerts)
	acctest.Contains(t, cluster.Validate(with(config, "local_auth_endpoint.ca_certs", "other")).Errors(), "not both")
}

func TestAnOlderRancherThatDropsAnArgumentIsNamed(t *testing.T) {
	t.Parallel()
	_, p := start(t, standin.Options{Version: "2.13", Lag: -1})
	diags := p.Resource(clusterType).Apply(demo("rke_config.etcd.s3_config", values{"bucket": "b", "endpoint": "s3.example.test", "retention": 3}))
	acctest.Contains(t, diags.Warnings(), "retention", "Rancher 2.14")
}

func TestVersion0StateOpens(t *testing.T) {
	t.Parallel()
	p, _ := acctest.Configure(t, nil, nil)
	cluster := p.Load(clusterType, 0, demo("id", "fleet-default/demo", "rke_config", []values{{"machine_selector_config": []values{
		{"config": values{"protect-kernel-defaults": "true", "cni": "calico"}}, {"config": values{}},
	}}}))
	selectors := cluster.State.Objects("rke_config.0.machine_selector_config")
	acctest.Equal(t, "a map", selectors[0]["config"], "cni: calico\nprotect-kernel-defaults: \"true\"\n")
	acctest.Equal(t, "an empty map", selectors[1]["config"], "{}\n")
}
