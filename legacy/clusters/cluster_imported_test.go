package clusters_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestEveryImportEndsPendingWithItsCommands(t *testing.T) {
	t.Parallel()
	for name, config := range map[string]values{
		"plain": demo(), "registry": demo("imported_config.private_registry_url", "registry.example.test"),
		"k3s": demo("k3s_config.version", "v1.34.1+k3s1"), "rke2": demo("rke2_config.version", "v1.34.1+rke2r1"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, p := start(t, standin.Options{Lag: 60 * time.Millisecond})
			r.HoldClusters()
			cluster := p.Create(clusterType, config)
			now, err := clusters.Clusters(r.Admin()).Get(t.Context(), cluster.ID())
			acctest.Must(t, err)
			acctest.Equal(t, "the state", now.State(), "pending")
			acctest.Contains(t, cluster.State.String("cluster_registration_token.0.command"), "kubectl apply")
			acctest.Contains(t, cluster.State.String("default_project_id")+" "+cluster.State.String("system_project_id"), cluster.ID()+":p-", " "+cluster.ID()+":p-")
			cluster.Converged(config)
		})
	}
}

func TestARegistrationTokenThatTheProviderMakesHasItsCommands(t *testing.T) {
	t.Parallel()
	r, p := start(t, standin.Options{})
	cluster := p.Create(clusterType, demo())
	r.Delete("clusterRegistrationToken/" + cluster.ID() + ":default-token")
	cluster.Refresh()
	made := r.Objects()["clusterRegistrationToken/"+cluster.ID()+":default-token"]
	acctest.Equal(t, "the command", cluster.State.Get("cluster_registration_token.0.command"), made["command"])
	acctest.Contains(t, cluster.State.String("cluster_registration_token.0.command"), "kubectl apply")
}

func TestWhatRancherFindsInAnImportIsNoChange(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := demo("driver", "imported", "labels", values{"team": "blue"}, "annotations", values{"owner": "blue"})
	cluster := p.Create(clusterType, config)
	r.ConnectCluster(cluster.ID(), "k3s")
	edit(r, cluster, func(o values) {
		o.ChangeKeys("labels", nil, map[string]string{"provider.cattle.io": "k3s"})
		o.ChangeKeys("annotations", nil, map[string]string{"rancher.io/imported-cluster-version-management": "system-default"})
		o.Set("k3sConfig", values{"kubernetesVersion": "v1.34.3+k3s1", "k3supgradeStrategy": values{"serverConcurrency": 1, "workerConcurrency": 1}})
	})
	r.Edit("setting/server-version", func(o map[string]any) { o["value"] = "dev" })
	cluster.Converged(config)
	acctest.Equal(t, "the driver", cluster.State["driver"], "k3s")
	for _, driver := range []string{"EKS", "aks", "rancherKubernetesEngine"} {
		cluster.Converged(with(config, "driver", driver))
	}
}

func TestTheAuthorizedEndpointGoesOnAndOff(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	cluster := p.Create(clusterType, demo())
	// The authority ends in a newline, which Rancher trims.
	converge(cluster, demo("cluster_auth_endpoint", values{"fqdn": "api.example.test", "ca_certs": r.CACerts}))
	acctest.Equal(t, "enabled", stored(r, cluster).Get("localClusterAuthEndpoint.enabled"), true)
	converge(cluster, demo("cluster_auth_endpoint.enabled", false))
	acctest.Equal(t, "the endpoint", stored(r, cluster).Get("localClusterAuthEndpoint"), values{"enabled": false, "fqdn": "", "caCerts": ""})
}

func TestPartsOfAnAgentCustomizationAreRemoved(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	r.Edit("feature/cluster-agent-scheduling-customization", func(o map[string]any) { o["value"] = true })
	const agent, wire = "cluster_agent_deployment_customization", "clusterAgentDeploymentCustomization"
	terms := `{"requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": "zone"}]}`
	cluster := p.Resource(clusterType)
	converge(cluster, demo("k3s_config.version", "v1.34.1+k3s1", agent, values{
		"override_affinity":              "{\r\n\"podAntiAffinity\": " + terms + ",\r\n\"podAffinity\": " + terms + "}\r\n",
		"append_tolerations":             values{"key": "edge"},
		"override_resource_requirements": values{"cpu_limit": "1", "memory_limit": "1Gi"},
		"scheduling_customization":       values{"priority_class": values{"value": 5}, "pod_disruption_budget": values{"min_available": "1"}},
	}))
	edit(r, cluster, func(o values) {
		o["defaultClusterRoleForProjectMembers"], o["agentImageOverride"] = "cluster-member", "mine"
	})

	converge(cluster, demo("k3s_config.version", "v1.34.1+k3s1", agent, values{
		"override_affinity":              `{"podAffinity": ` + terms + "}",
		"override_resource_requirements": values{"cpu_limit": "1"},
		"scheduling_customization":       values{"pod_disruption_budget": values{"max_unavailable": "50%"}},
	}))
	now := stored(r, cluster)
	for path, want := range (values{
		wire + ".overrideAffinity.podAntiAffinity": nil, wire + ".appendTolerations.0": nil, wire + ".schedulingCustomization.priorityClass": nil,
		wire + ".overrideResourceRequirements.limits":         values{"cpu": "1"},
		wire + ".schedulingCustomization.podDisruptionBudget": values{"minAvailable": "", "maxUnavailable": "50%"},
		"defaultClusterRoleForProjectMembers":                 "cluster-member", "agentImageOverride": "mine",
	}) {
		acctest.Equal(t, path, now.Get(path), want)
	}
}

func TestRemovalsMadeInRancherShow(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := demo("agent_env_vars", values{"name": "A", "value": "1"}, "fleet_agent_deployment_customization.append_tolerations", values{"key": "edge"})
	cluster := p.Create(clusterType, config)
	edit(r, cluster, func(o values) { o["agentEnvVars"], o["fleetAgentDeploymentCustomization"] = nil, nil })
	cluster.Refresh()
	acctest.Contains(t, strings.Join(cluster.Plan(config).Changed, " "), "agent_env_vars", "fleet_agent_deployment_customization")
}

func TestARegistryIsClearedOnlyByWhoeverConfiguredIt(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	const wire = "importedConfig.privateRegistryURL"
	registry := func(url string) values { return demo("imported_config.private_registry_url", url) }
	cluster := p.Resource(clusterType)
	for _, cleared := range []values{demo(), registry("")} {
		converge(cluster, registry("one.example.test"))
		acctest.Equal(t, "the data source's", p.Data(clusterType, demo()).Get("imported_config.0.private_registry_url"), "one.example.test")
		converge(cluster, cleared)
		acctest.Equal(t, "the registry", stored(r, cluster).String(wire), "")
	}

	converge(cluster, demo())
	edit(r, cluster, func(o values) { o.Set(wire, "from-the-ui.example.test") })
	cluster.Converged(demo())
	converge(cluster, demo("description", "other"))
	acctest.Equal(t, "a registry from the UI", stored(r, cluster).String(wire), "from-the-ui.example.test")
	acctest.Equal(t, "the imported one", p.Import(clusterType, cluster.ID()).State.Get("imported_config.0.private_registry_url"), "from-the-ui.example.test")
	converge(cluster, registry("two.example.test"))
	converge(cluster, demo())
	acctest.Equal(t, "the registry, once configured and removed", stored(r, cluster).String(wire), "")
}

func TestAnUpgradeIsAwaitedUnlessTheClusterIsDisconnected(t *testing.T) {
	t.Parallel()
	r, p := start(t, standin.Options{})
	k3s := func(version string, drain bool) values {
		return demo("k3s_config", values{"version": version, "upgrade_strategy": values{"drain_worker_nodes": drain}})
	}
	cluster := p.Create(clusterType, k3s("v1.33.1+k3s1", true))
	r.Settle()
	cluster.Apply(k3s("v1.34.1+k3s1", true))
	acctest.Equal(t, "the version when the apply ended", values(r.Objects()["cluster/"+cluster.ID()]).Get("version.gitVersion"), "v1.34.1+k3s1")

	r.KillCluster(cluster.ID())
	acctest.Contains(t, converge(cluster, k3s("v1.34.1+k3s1", false)).Warnings(), "not connected")
	acctest.Equal(t, "the drain flag", stored(r, cluster).Get("k3sConfig.k3supgradeStrategy.drainWorkerNodes"), false)
	cluster.Destroy()
}

func TestANonAdminsDestroyEndsOnARefusal(t *testing.T) {
	t.Parallel()
	r, _ := start(t, standin.Options{})
	_, account := r.NewUser("user")
	cluster := r.WithEnv("RANCHER_TOKEN_KEY", r.NewToken(account, "")).Provider().Create(clusterType, demo())
	key := "cluster/" + cluster.ID()
	requests := slices.DeleteFunc(r.During(func() { cluster.Destroy() }), func(request acctest.Request) bool { return strings.Contains(request.Path, "/tokens") })
	acctest.Equal(t, "the tokens", len(kubeconfigTokens(r)), 0)
	acctest.Equal(t, "the last answer about the cluster", requests[len(requests)-1].Status, http.StatusForbidden)
	acctest.Equal(t, "the cluster", r.Objects()[key], nil)
}

func TestAProvisioningClustersIDPointsAtTheRightOne(t *testing.T) {
	t.Parallel()
	_, p := start(t)
	acctest.Contains(t, p.Resource(syncType).Validate(values{"cluster_id": "fleet-default/demo"}).Errors(), "cluster_v1_id")
	acctest.Contains(t, p.Resource(proxyType).Validate(values{"cluster_id": "fleet-default/demo", "enabled": true}).Errors(), "cluster_v1_id")
	acctest.Contains(t, p.Resource(clusterType).TryImport("fleet-default/demo").Errors(), "cluster_v1_id")
}

func TestAClustersWorkspaceMustExist(t *testing.T) {
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
		p := r.Provider()
		p.Create("rancher2_fleet_workspace", values{"name": "edge"})
		cluster, good := p.Resource(clusterType), demo("fleet_workspace_name", "edge")
		for range 2 {
			acctest.Contains(t, cluster.TryApply(demo("fleet_workspace_name", "egde")).Errors(), `fleet_workspace_name is "egde"`)
			cluster.Apply(good)
			cluster.Converged(good)
		}
	})
}
