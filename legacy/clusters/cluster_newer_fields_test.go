package clusters_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

const identityID = "/subscriptions/0/resourceGroups/g/providers/Microsoft.ManagedIdentity/userAssignedIdentities/aks"

// newerFields returns a cluster of each cloud that sets the newer arguments, with what Rancher must store for it.
func newerFields(amazon, azure, google string) (configs, wanted []values) {
	armGroup := values{"name": "arm", "arm": true, "instance_type": "t4g.medium"}
	return []values{
			eks("cloud_credential_id", amazon, "kubernetes_version", "1.34", "node_groups", []values{armGroup}),
			aks("cloud_credential_id", azure, "kubernetes_version", "1.34.1", "dns_prefix", "demo", "network_plugin", "kubenet",
				"managed_identity", true, "user_assigned_identity", identityID),
			gke("google_credential_secret", google, "kubernetes_version", "1.34.1", "autopilot", true, "node_pools", nil),
		}, []values{
			{"eksConfig.nodeGroups.0.arm": true},
			{"aksConfig.managedIdentity": true, "aksConfig.userAssignedIdentity": identityID},
			{"gkeConfig.autopilotConfig.enabled": true, "gkeConfig.nodePools": nil},
		}
}

// The credentials are made up, so on a real Rancher no cloud builds the clusters, and each create fails.
func TestAccRancherStoresTheHostedOperatorsNewerFields(t *testing.T) {
	acctest.Anywhere(t, func(t *testing.T, r *acctest.Rancher) {
		p := r.Provider()
		credential := func(block string, fields values) string {
			made := p.Disposable("rancher2_cloud_credential")
			made.Apply(values{"name": acctest.Name("cloud"), block: fields})
			return made.ID()
		}
		configs, wanted := newerFields(
			credential("amazonec2_credential_config", values{"access_key": "id", "secret_key": "secret"}),
			credential("azure_credential_config", values{"client_id": "id", "client_secret": "secret", "subscription_id": "id"}),
			credential("google_credential_config", values{"auth_encoded_json": `{"type": "service_account"}`}),
		)
		for i, config := range configs {
			cluster := p.Disposable(clusterType)
			config = with(config, "name", acctest.Name("hosted"), "generate_kube_config", false, "timeouts.create", "2s")
			said := cluster.TryApply(config).Errors()
			if cluster.State == nil {
				t.Fatalf("Rancher has not stored the cluster: %s", said)
			}
			held, err := r.Admin().ClusterRecords().Get(t.Context(), cluster.ID())
			acctest.Must(t, err)
			for path, want := range wanted[i] {
				acctest.Equal(t, path, held.Get(path), want)
			}
			cluster.Tainted = false
			cluster.Converged(config)
		}
	})
}

func TestNewerFieldsThatWereSetElsewhereAreNoChange(t *testing.T) {
	t.Parallel()
	r, p := startHosted(t)
	_, elsewhere := newerFields("", "", "")
	delete(elsewhere[2], "gkeConfig.nodePools")
	elsewhere = append(elsewhere, values{"importedConfig.privateRegistryPullSecrets": []any{"mirror"}})
	for i, config := range []values{eks(), aks(), gke(), demo("imported_config.private_registry_url", "mirror.test")} {
		cluster := p.Create(clusterType, config)
		edit(r, cluster, func(o values) {
			for path, value := range elsewhere[i] {
				if path == "eksConfig.nodeGroups.0.arm" {
					o, path = o.Object("eksConfig.nodeGroups.0"), "arm"
				}
				o.Set(path, value)
			}
		})
		cluster.Converged(config)
		converge(cluster, with(config, "description", "changed"))
		for path, want := range elsewhere[i] {
			acctest.Equal(t, path, stored(r, cluster).Get(path), want)
		}
		cluster.Destroy()
	}
}

func TestCombinationsThatAnOperatorWouldFailAtAreRefused(t *testing.T) {
	t.Parallel()
	_, p := startHosted(t)
	for want, config := range map[string]values{
		"Remove the node_pools":       gke("autopilot", true),
		"Set managed_identity = true": aks("user_assigned_identity", identityID),
		"Remove arm or gpu":           eks("node_groups", values{"name": "a", "arm": true, "gpu": true}),
		"Graviton":                    eks("node_groups", values{"name": "a", "arm": true}),
	} {
		acctest.Contains(t, p.Resource(clusterType).Validate(config).Errors(), want)
	}
	cluster := p.Create(clusterType, aks())
	acctest.Contains(t, cluster.TryPlan(aks("managed_identity", true)).Diagnostics.Errors(), "only at creation")
}

func TestAccPullSecretsOfAnImportedCluster(t *testing.T) {
	acctest.Anywhere(t, func(t *testing.T, r *acctest.Rancher) {
		r.NeedsVersion("2.15")
		p, name := r.Provider(), acctest.Name("pull")
		p.Disposable("rancher2_secret_v2").Apply(values{
			"cluster_id": "local", "namespace": "fleet-default", "name": name, "type": "kubernetes.io/dockerconfigjson",
			"data": values{".dockerconfigjson": `{"auths":{"mirror.test":{"username":"u","password":"p"}}}`},
		})
		cluster, bare := p.Disposable(clusterType), values{"name": name, "generate_kube_config": false}
		registry := with(bare, "imported_config.private_registry_url", "mirror.test")
		withSecrets := with(registry, "imported_config.private_registry_pull_secrets", []string{name})
		for _, config := range []values{withSecrets, registry, withSecrets, bare} {
			converge(cluster, config)
			held, err := r.Admin().ClusterRecords().Get(t.Context(), cluster.ID())
			acctest.Must(t, err)
			acctest.Equal(t, "the pull secrets", len(held.Strings("importedConfig.privateRegistryPullSecrets")),
				len(config.Strings("imported_config.private_registry_pull_secrets")))
		}
	})
}

func TestAnOlderRancherRefusesPullSecrets(t *testing.T) {
	t.Parallel()
	_, p := start(t, standin.Options{Version: "2.14"})
	config := demo("imported_config", values{"private_registry_url": "mirror.test", "private_registry_pull_secrets": []string{"a"}})
	acctest.Contains(t, p.Resource(clusterType).TryPlan(config).Diagnostics.Errors(), "private_registry_pull_secrets", "2.15")
}
