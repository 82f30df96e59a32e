package clusters_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func nodePool() values {
	return values{"cluster_id": "local", "name": "workers", "hostname_prefix": "w-", "node_template_id": "cattle-global-nt:nt-1"}
}

func TestCreatingAnythingOfRKE1SaysWhyItCannot(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	rke := demo("rke_config.network.plugin", "Calico")
	acctest.Contains(t, p.Resource(clusterType).Plan(rke).Diagnostics.Warnings(), "was removed in Rancher 2.12")
	for _, config := range []values{rke, demo("cluster_template_id", "cattle-global-data:ct-1")} {
		acctest.Contains(t, p.Resource(clusterType).TryApply(config).Errors(), "was removed in Rancher 2.12", "rancher2_cluster_v2")
	}
	acctest.Contains(t, p.Resource(poolType).TryApply(nodePool()).Errors(), "was removed in Rancher 2.12")
	acctest.Contains(t, p.Resource(clusterType).Validate(demo("rke_config.network.plugin", "other")).Errors(), "plugin")
	acctest.Equal(t, "the writes", acctest.Count(r.Requests(), writes), 0)
}

func TestAnRKE1ClusterInAStateIsPlannedAndDestroyed(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	made := p.Create(clusterType, demo())
	cluster := p.Load(clusterType, 2, with(made.State, "cluster_template_id", "cattle-global-data:ct-1",
		"rke_config", []values{{"kubernetes_version": "v1.30.4-rancher1-1"}}))
	config := demo("cluster_template_id", "cattle-global-data:ct-1", "rke_config.kubernetes_version", "v1.30.4-rancher1-1")
	cluster.Refresh()
	acctest.Equal(t, "the version", cluster.State.Get("rke_config.0.kubernetes_version"), "v1.30.4-rancher1-1")
	acctest.Contains(t, cluster.TryApply(with(config, "rke_config.kubernetes_version", "v1.31.1-rancher1-1")).Errors(), "was removed in Rancher 2.12")
	acctest.Contains(t, cluster.TryPlan(with(config, "windows_prefered_cluster", true)).Diagnostics.Errors(), "could not be made again") //nolint:misspell // Rancher's spelling.
	cluster.Destroy()
	acctest.Equal(t, "the cluster", stored(r, made), nil)
}

func TestANodePoolInAStateCanGo(t *testing.T) {
	t.Parallel()
	state := with(nodePool(), "id", "local:np-1")
	_, p := start(t)
	p.Load(poolType, 0, state).Destroy()
	pool := p.Load(poolType, 0, state)
	pool.Refresh()
	acctest.Equal(t, "the state on a Rancher with no pools", pool.State, nil)

	r, p := start(t, standin.Options{Version: "2.12", Lag: -1})
	r.Put("nodePool", "local:np-1", values{"name": "workers", "clusterId": "local", "hostnamePrefix": "w-", "nodeTemplateId": "cattle-global-nt:nt-1", "quantity": 1})
	pool = p.Load(poolType, 0, state)
	pool.Converged(nodePool())
	acctest.Equal(t, "the data source's id", p.Data(poolType, values{"cluster_id": "local", "name": "workers"})["id"], "local:np-1")
	pool.Destroy()
	acctest.Equal(t, "the pool", r.Objects()["nodePool/local:np-1"], nil)
}

func TestVersion1StateOpens(t *testing.T) {
	t.Parallel()
	p, _ := acctest.Configure(t, nil, nil)
	api := values{
		"event_rate_limit":          []values{{"enabled": true, "configuration": values{"kind": "Configuration", "apiVersion": "v1"}}},
		"secrets_encryption_config": []values{{"enabled": true, "custom_config": values{}}},
		"admission_configuration":   values{"api_version": "v1", "kind": "AdmissionConfiguration"},
	}
	cluster := p.Load(clusterType, 1, demo("id", "c-abcde", "enable_cluster_monitoring", true, "eks_config", []values{{"access_key": "dropped"}},
		"rke_config", []values{{"services": []values{{"kube_api": []values{api}}}}}))
	opened := cluster.State.Object("rke_config.0.services.0.kube_api.0")
	acctest.Equal(t, "a map", opened.Get("event_rate_limit.0.configuration"), "apiVersion: v1\nkind: Configuration\n")
	acctest.Equal(t, "an empty map", opened.Get("secrets_encryption_config.0.custom_config"), "")
	acctest.Equal(t, "the admission's kind", opened.Get("admission_configuration.0.kind"), "AdmissionConfiguration")
}

func TestVersion0IsNotTakenForTheOldestShape(t *testing.T) {
	t.Parallel()
	p, _ := acctest.Configure(t, nil, nil)
	api := values{
		"event_rate_limit":          []values{{"enabled": true, "configuration": "apiVersion: v1\nkind: Configuration\n"}},
		"secrets_encryption_config": []values{{"enabled": true, "custom_config": "kind: EncryptionConfiguration\n"}},
		"admission_configuration":   []values{{"api_version": "v1", "kind": "AdmissionConfiguration", "plugins": []values{{"name": "a", "configuration": "b: c\n"}}}},
	}
	state := demo("id", "c-abcde", "rke_config", []values{{"services": []values{{"kube_api": []values{api}}}}})
	opened := p.Load(clusterType, 0, state).State
	acctest.Equal(t, "how it differs from version 2", acctest.Differences(p.Load(clusterType, 2, state).State, opened, false), nil)
	acctest.Equal(t, "a plugin", opened.Get("rke_config.0.services.0.kube_api.0.admission_configuration.0.plugins.0.configuration"), "b: c\n")
}

// Newer releases of rancher/rancher2 write version 0 again, without RKE1's attributes.
func TestStateThatWentBackToVersion0Opens(t *testing.T) {
	t.Parallel()
	_, p := startHosted(t)
	config := eks("ip_family", "ipv6")
	made := p.Create(clusterType, config)
	state := made.State.Clone()
	for _, name := range []string{"rke_config", "cluster_template_id", "cluster_template_revision_id", "cluster_template_answers", "cluster_template_questions", "generate_kube_config"} {
		delete(state, name)
	}
	cluster := p.Load(clusterType, 0, state)
	acctest.Equal(t, "what changed on opening", acctest.Differences(made.State, cluster.State, true), nil)
	acctest.Equal(t, "the plan with no refresh", cluster.Plan(config).Action, acctest.NoOp)
	cluster.Converged(config)
}
