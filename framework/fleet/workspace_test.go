package fleet_test

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestAWorkspaceThatIsNotEmptyIsNotDestroyed(t *testing.T) {
	play(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		edge := p.Create(workspace, values{"name": "edge"})
		p.Create(gitRepo, repo("workspace", "edge"))
		p.Create("rancher2_secret_v2", values{"cluster_id": "local", "namespace": "edge", "name": "git", "data": values{}})
		p.Create("rancher2_config_map_v2", values{"cluster_id": "local", "namespace": "edge", "name": "kube-root-ca.crt", "data": values{}})
		p.Create("rancher2_cluster_v2", values{"name": "shop", "fleet_namespace": "edge", "kubernetes_version": "v1.34.1+k3s1"})
		p.Create(clusterGroup, values{
			"name": "deployed", "workspace": "edge", "labels": values{"objectset.rio.cattle.io/hash": "1"}, "annotations": values{"meta.helm.sh/release-name": "groups"},
		})
		const held = `the workspace still holds cluster "shop", Secret "git", ClusterGroup "deployed", GitRepo "apps", which`
		acctest.Contains(t, edge.TryDestroy().Errors(), held, "force_destroy = true")
		acctest.Contains(t, edge.TryApply(values{"name": "other"}).Errors(), held)

		lift := r.Inject(standin.Fault{Status: 404, Body: "Not found", Match: acctest.On("GET", "/gitrepos")})
		acctest.Contains(t, edge.TryDestroy().Errors(), "cannot check that it is empty")
		lift()
		acctest.Equal(t, "the deletes", acctest.Count(r.Requests(), acctest.On("DELETE", "fleetworkspaces")), 0)

		edge.Apply(values{"name": "edge", "force_destroy": true})
		edge.Destroy()
		left := r.Select(func(key string) bool { return strings.Contains(key+"/", "/edge/") })
		acctest.Equal(t, "what is left", left, values{})
	})
}

func TestAWorkspaceIsKeptForAnObjectOfAnyKind(t *testing.T) {
	play(t, standin.Options{}, func(t *testing.T, _ *acctest.Rancher, p *acctest.Provider) {
		edge := p.Create(workspace, values{"name": "edge"})
		for _, text := range []string{
			`{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "widgets.example.com"},
			"spec": {"group": "example.com", "scope": "Namespaced", "names": {"kind": "Widget", "plural": "widgets"}, "versions": [{"name": "v1"}]}}`,
			"{apiVersion: example.com/v1, kind: Widget, metadata: {name: one, namespace: edge}}",
			"{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: two, namespace: edge}}",
		} {
			p.Create("rancher2_manifest", values{"cluster_id": "local", "manifest": text})
		}
		acctest.Contains(t, edge.TryDestroy().Errors(), `Widget "one"`, `NetworkPolicy "two"`)
	})
}

func TestAWorkspaceTakesOverNoNamespace(t *testing.T) {
	play(t, standin.Options{}, func(t *testing.T, _ *acctest.Rancher, p *acctest.Provider) {
		acctest.Contains(t, p.Resource(workspace).TryApply(values{"name": "cattle-system"}).Errors(), "would take over and later delete")
		acctest.Contains(t, p.Resource(workspace).TryApply(values{"name": "fleet-default"}).Errors(), `import it with the id "fleet-default"`)
	})
}

func TestAStandardUserHasAWorkspaceOfTheirOwn(t *testing.T) {
	play(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher, _ *acctest.Provider) {
		_, account := r.NewUser("user")
		p := r.WithEnv("RANCHER_TOKEN_KEY", r.NewToken(account, "")).Provider()
		own := p.Create(workspace, values{"name": "mine"})
		git := p.Create(gitRepo, repo("workspace", "mine", "wait_for_ready", true))
		acctest.Contains(t, p.Resource(helmOp).TryApply(chart("workspace", "mine")).Errors(), "a role that grants helmops in the workspace")
		acctest.Contains(t, own.TryDestroy().Errors(), `GitRepo "apps"`)
		git.Destroy()
		own.Destroy()
	})
}

func TestListsAndIdentities(t *testing.T) {
	play(t, standin.Options{}, func(t *testing.T, _ *acctest.Rancher, p *acctest.Provider) {
		p.Create(workspace, values{"name": "edge"})
		for _, name := range []string{"edge", "fleet-default"} {
			p.Create(clusterGroup, values{"name": "all", "workspace": name})
		}
		identities := func(typeName string, config values) (all []values) {
			for _, found := range p.List(typeName, config) {
				all = append(all, found.Identity)
			}
			return all
		}
		acctest.Equal(t, "the workspaces", identities(workspace, nil), []values{{"name": "edge"}})
		acctest.Equal(t, "the groups of one", identities(clusterGroup, values{"workspace": "edge"}), []values{{"workspace": "edge", "name": "all"}})
		acctest.Equal(t, "how many groups there are", []int{len(p.List(clusterGroup, nil)), len(p.List(clusterGroup, values{"include_builtin": true}))}, []int{2, 3})
		_, said := p.TryList(gitRepo, values{"workspace": "egde"}, 100)
		acctest.Contains(t, said.Errors(), `there is no Fleet workspace "egde"`)

		imported := p.Resource(clusterGroup)
		acctest.Equal(t, "the errors", imported.TryImportIdentity(values{"name": "all"}).Errors(), "")
		acctest.Equal(t, "the id", imported.ID(), "fleet-default/all")
	})
}

// The jobs that delete a cluster's machines run in the workspace's namespace, with its secrets.
func TestAWorkspaceOutlastsAClusterThatIsBeingDeleted(t *testing.T) {
	play(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		edge := p.Create(workspace, values{"name": "edge"})
		r.PutAt("local/provisioning.cattle.io.cluster/edge/shop", values{
			"metadata": values{"deletionTimestamp": "2026-01-01T00:00:00Z", "finalizers": []string{"wrangler.cattle.io/provisioning-cluster-remove"}},
		})
		acctest.Contains(t, edge.TryDestroy().Errors(), "timed out", `cluster "shop" is still being deleted`)
		acctest.Equal(t, "the deletes", acctest.Count(r.Requests(), acctest.On("DELETE", "fleetworkspaces")), 0)
	})
}

func TestAWorkspacesNamespaceThatStaysNamesWhatHoldsIt(t *testing.T) {
	play(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		edge := p.Create(workspace, values{"name": "edge", "force_destroy": true})
		r.Inject(standin.Fault{Status: 200, Match: acctest.On("GET", "/api/v1/namespaces/edge?"), Body: `{
			"metadata": {"name": "edge", "deletionTimestamp": "2026-01-01T00:00:00Z"}, "spec": {"finalizers": ["kubernetes"]},
			"status": {"conditions": [{"type": "NamespaceFinalizersRemaining", "status": "True",
				"message": "Some content in the namespace has finalizers remaining: example.test/hold in 1 resource instances"}]}}`})
		acctest.Contains(t, edge.TryDestroy().Errors(), "timed out", "held by the finalizers kubernetes", "example.test/hold")
	})
}
