package acceptance_test

import (
	"net/http"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

// The cluster stays pending, since nothing runs its registration command.
func TestAccAStandardUserImportsACluster(t *testing.T) {
	t.Parallel()
	admin := acctest.Any(t)
	user, _ := admin.StandardUser()
	c, name := as(t, user), acctest.Name("import")
	c.live(admin, "rancher2_cluster", life{
		config: values{"name": name, "generate_kube_config": false},
		change: []any{"description", "second", "agent_env_vars", values{"name": "HTTP_PROXY", "value": "http://proxy.example.test"}},
		lookup: values{"name": name, "generate_kube_config": false}, list: values{"name": name},
		shown: []string{"name", "description", "default_project_id"},
	})
}

func TestAccKubeconfigsReachTheirCluster(t *testing.T) {
	t.Parallel()
	inEachCluster(t, func(t *testing.T, admin *acctest.Rancher, cluster string) {
		refused := http.StatusForbidden
		if cluster == "local" {
			refused = http.StatusUnauthorized
		}
		member, _ := admin.ClusterUser(cluster, "cluster-member")
		for _, r := range []*acctest.Rancher{admin, member} {
			c := as(t, r)
			status := func(token string) int {
				status, _ := send(t, r.WithEnv("RANCHER_TOKEN_KEY", token), http.MethodGet, "/k8s/clusters/"+cluster+"/version", nil)
				return status
			}
			ephemeral := c.Open("rancher2_kubeconfig", values{"cluster_id": cluster})
			token := ephemeral.Result.String("token")
			acctest.Contains(t, ephemeral.Result.String("kube_config"), token, "/k8s/clusters/"+cluster)
			acctest.Equal(t, "the cluster's answer", status(token), http.StatusOK)
			acctest.Equal(t, "the warnings", ephemeral.Close().Warnings(), "")
			r.Eventually("the kubeconfig's token to be refused", func() bool { return status(token) == refused })

			sync := c.create("rancher2_cluster_sync", values{"cluster_id": cluster})
			acctest.Equal(t, "synced", sync.State["synced"], true)
			acctest.Contains(t, sync.State.String("kube_config"), "/k8s/clusters/"+cluster)
		}
	})
}

// A downstream cluster's proxies answer such a token with an empty 401 or with a 403, which look like a lack of rights.
func TestAccARevokedTokenIsNamedAndLosesNothing(t *testing.T) {
	t.Parallel()
	inEachCluster(t, func(t *testing.T, admin *acctest.Rancher, cluster string) {
		name := acctest.Name("revoked")
		for typeName, config := range map[string]values{
			"rancher2_config_map_v2": {"cluster_id": cluster, "name": name, "data": values{"key": "value"}},
			"rancher2_manifest":      {"cluster_id": cluster, "manifest": "{apiVersion: v1, kind: Secret, metadata: {namespace: default, name: " + name + "}}"},
		} {
			resource := *as(t, admin).create(typeName, config)
			resource.Provider = admin.WithEnv("RANCHER_TOKEN_KEY", name+":gone").Provider()
			acctest.Contains(t, resource.TryRefresh().Errors(), "RANCHER_TOKEN_KEY was not accepted")
			acctest.Contains(t, resource.TryDestroy().Errors(), "RANCHER_TOKEN_KEY was not accepted")
			acctest.Equal(t, typeName+" is still in the state", resource.State != nil, true)
		}
	})
}
