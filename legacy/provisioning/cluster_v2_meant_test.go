package provisioning_test

import (
	"encoding/base64"
	"encoding/pem"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func TestAnAuthorityMayBeBase64(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	certificate, _ := acctest.KeyPair()
	block, _ := pem.Decode([]byte(certificate))
	encode := base64.StdEncoding.EncodeToString
	for _, given := range []string{certificate, encode([]byte(certificate)), encode(block.Bytes) + "\n"} {
		config := demo("local_auth_endpoint", values{"enabled": true, "fqdn": "a.test", "ca_certs": given},
			"rke_config.registries.configs", values{"hostname": "registry", "ca_bundle": given})
		cluster := p.Create(clusterType, config)
		spec := stored(r, clusterKey).Object("spec")
		bundle, err := base64.StdEncoding.DecodeString(spec.String("rkeConfig.registries.configs.registry.caBundle"))
		acctest.Must(t, err)
		for _, sent := range []string{string(bundle), spec.String("localClusterAuthEndpoint.caCerts")} {
			acctest.Equal(t, "the authority", strings.TrimSpace(sent), strings.TrimSpace(certificate))
		}
		cluster.Converged(config)
		cluster.Destroy()
	}
}

func TestAServiceThatRancherDoesNotKnowEarnsAWarning(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	rotating := func(services ...string) values {
		return demo("rke_config.rotate_certificates", values{"generation": 1, "services": services})
	}
	acctest.Contains(t, p.Resource(clusterType).Validate(rotating("etcd", "kublet")).Warnings(), `"kublet"`, `Did you mean "kubelet"?`)
	acctest.Equal(t, "the warnings", p.Resource(clusterType).Apply(rotating("Kubelet")).Warnings(), "")
	acctest.Equal(t, "the services", stored(r, clusterKey).Get("spec.rkeConfig.rotateCertificates.services"), []string{"kubelet"})
}

func TestNumbersThatLeaveTheConfigurationGo(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	const drain, tolerations = "rke_config.upgrade_strategy.worker_drain_options", "cluster_agent_deployment_customization.append_tolerations"
	evicting, other := values{"key": "a", "effect": "NoExecute", "seconds": 30}, values{"key": "b"}
	cluster := p.Create(clusterType, demo(drain, values{"timeout": 60, "grace_period": 5, "skip_wait_for_delete_timeout_seconds": 9}, tolerations, []values{evicting}))
	config := demo(drain, values{"grace_period": 5}, tolerations, []values{other, evicting})
	cluster.Apply(config)
	spec := stored(r, clusterKey).Object("spec")
	options := spec.Object("rkeConfig.upgradeStrategy.workerDrainOptions")
	acctest.Equal(t, "the drain", []int{options.Int("timeout"), options.Int("gracePeriod"), options.Int("skipWaitForDeleteTimeoutSeconds")}, []int{0, 5, 0})
	held := spec.Objects("clusterAgentDeploymentCustomization.appendTolerations")
	acctest.Equal(t, "the seconds", []any{held[0]["tolerationSeconds"], held[1]["tolerationSeconds"]}, []any{nil, 30})
	cluster.Converged(config)

	delete(evicting, "seconds")
	cluster.Apply(demo(drain, values{"grace_period": 5}, tolerations, []values{other, evicting}))
	acctest.Equal(t, "the seconds once they are omitted", stored(r, clusterKey).Get("spec.clusterAgentDeploymentCustomization.appendTolerations.1.tolerationSeconds"), nil)
}

func TestASavedPlanWritesOnlyTheKeysOfYAMLThatItChanged(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := func(global, charts string) values {
		return demo("rke_config.machine_global_config", global, "rke_config.chart_values", charts)
	}
	cluster := p.Create(clusterType, config("cni: calico\ndebug: true\nprofile: cis", "web: {a: 1, b: 1, c: {d: 1}}"))
	r.Settle()
	edit(r, clusterKey, func(o values) {
		o.Set("spec.rkeConfig.machineGlobalConfig.secrets-encryption", true)
		o.Set("spec.rkeConfig.chartValues.web.b", 2)
	})
	cluster.Apply(config("cni: calico\ndebug: false", "web: {a: 2, b: 1, c: {}}"))
	rke := stored(r, clusterKey).Object("spec.rkeConfig")
	acctest.Equal(t, "the configuration", rke["machineGlobalConfig"], values{"cni": "calico", "debug": false, "secrets-encryption": true})
	acctest.Equal(t, "the values", rke["chartValues"], values{"web": values{"a": 2, "b": 2, "c": values{}}})
}

func TestWordsOfAFixedSetAreCheckedAndSpelt(t *testing.T) {
	t.Parallel()
	const expression = "rke_config.machine_selector_config.machine_label_selector.match_expressions"
	r, p := startWithMachines(t)
	cluster := p.Resource(clusterType)
	acctest.Contains(t, cluster.Validate(demo(expression, values{"key": "a", "operator": "is"})).Errors(), "operator must be one of In")
	acctest.Contains(t, cluster.Validate(demo("rke_config.etcd_snapshot_restore", values{"name": "a", "generation": 1, "restore_rke_config": "version"})).Errors(), "kubernetesVersion")
	config := with(withPools(pool("a", "machine_os", "Windows")), expression, values{"key": "a", "operator": "exists"})
	cluster.Apply(config)
	rke := stored(r, clusterKey).Object("spec.rkeConfig")
	acctest.Equal(t, "what is sent", []any{rke.Get("machinePools.0.machineOS"), rke.Get("machineSelectorConfig.0.machineLabelSelector.matchExpressions.0.operator")}, []any{"windows", "Exists"})
	cluster.Converged(config)
}
