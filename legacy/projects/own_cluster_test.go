package projects_test

import (
	"strings"
	"sync"
	"testing"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// namesakes are objects of a downstream cluster, each with one of the same name in "local".
type namesakes struct {
	r                *acctest.Rancher
	p                *acctest.Provider
	cluster, project string
	configs          []values
	resources        []*acctest.Resource
}

func newNamesakes(t *testing.T, r *acctest.Rancher, p *acctest.Provider) namesakes {
	t.Helper()
	n := namesakes{r: r, p: p, cluster: downstream(t, r, "edge")}
	for _, cluster := range []string{"local", n.cluster} {
		n.project, n.resources = newProject(p, "cluster_id", cluster), nil
		inside := values{"project_id": n.project, "namespace_id": "shop", "description": "of " + cluster}
		n.configs = []values{
			{"name": "shop", "project_id": n.project, "description": "of " + cluster},
			with(inside, "name", "db", "data", values{"a": "YQ=="}),
			with(inside, "name", "pull", "registries", values{"address": "a.test"}),
		}
		for i, typeName := range []string{namespaceType, secretType, registryType} {
			n.resources = append(n.resources, p.Create(typeName, n.configs[i]))
		}
	}
	r.Edit("cluster/"+n.cluster, func(o map[string]any) { o["finalizers"] = []any{"held"} })
	return n
}

func (n namesakes) beginRemoval(t *testing.T) {
	t.Helper()
	// The wait for the end of the removal is cut short.
	_ = n.r.Admin().Management("clusters").Delete(rest.WithWaitTimeout(t.Context(), 1), n.cluster)
}

func (n namesakes) local() map[string]map[string]any {
	n.r.Settle()
	return n.r.Select(func(key string) bool { return strings.HasPrefix(key, "local/namespace") })
}

func TestClusterInRemovalIsNotTakenForLocal(t *testing.T) {
	t.Parallel()
	onVirtualClock(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		n := newNamesakes(t, r, p)
		project := p.Import(projectType, n.project)
		n.beginRemoval(t)
		before := n.local()
		for i, resource := range n.resources {
			config := n.configs[i]
			acctest.Contains(t, resource.Refresh().Warnings(), "is being removed")
			acctest.Equal(t, "the description", resource.State["description"], "of "+n.cluster)
			acctest.Contains(t, resource.TryApply(with(config, "description", "new")).Errors(), "is being removed")
			acctest.Contains(t, p.Resource(resource.Type).TryApply(with(config, "name", "new")).Errors(), "is being removed")
			arguments := values{"name": config["name"], "project_id": n.project}
			if i > 0 {
				arguments["namespace_id"] = "shop"
			}
			_, diags := p.TryData(resource.Type, arguments)
			acctest.Contains(t, diags.Errors(), "is being removed")
		}
		_, diags := p.TryData("rancher2_namespaces", values{"cluster_id": n.cluster})
		acctest.Contains(t, diags.Errors(), "is being removed")
		_, diags = p.TryData(certificateType, values{"name": "tls", "project_id": n.project, "namespace_id": "shop"})
		acctest.Contains(t, diags.Errors(), "is being removed")
		acctest.Contains(t, p.Resource(namespaceType).TryImport(n.cluster+".shop").Errors(), "is being removed")

		n.resources[1].Destroy()
		acctest.Equal(t, "its own secret is gone", stored(r, n.cluster+"/namespacedSecret/shop:db") == nil, true)
		connect(r, n.cluster, false)
		acctest.Contains(t, n.resources[2].Destroy().Warnings(), "left to its cluster")
		n.resources[0].Destroy()
		project.Destroy()
		acctest.Equal(t, "the objects of local", n.local(), before)
	})
}

func TestRemovalThatBeginsDuringADeleteSparesLocal(t *testing.T) {
	t.Parallel()
	for _, i := range []int{0, 1} {
		onVirtualClock(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
			n := newNamesakes(t, r, p)
			before, begin := n.local(), sync.OnceFunc(func() { n.beginRemoval(t) })
			r.OnRequest(func(request standin.Request) {
				if acctest.On("DELETE", "shop")(request) {
					begin()
				}
			})
			n.resources[i].Destroy()
			acctest.Equal(t, "the cluster is being removed", stored(r, "cluster/"+n.cluster)["removed"] != nil, true)
			acctest.Equal(t, "the objects of local", n.local(), before)
		})
	}
}

func TestNamespaceStaysInItsCluster(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	old, other := downstream(t, r, "old"), downstream(t, r, "other")
	config := values{"name": "stays", "project_id": newProject(p, "cluster_id", old), "labels": values{"tier": "gold"}}
	namespace := p.Create(namespaceType, config)
	namespace.Converged(config)
	config = with(config, "project_id", newProject(p, "cluster_id", other))
	diags := namespace.TryApply(config)
	acctest.Contains(t, diags.Warnings(), "cannot move to another cluster", "-replace")
	acctest.Contains(t, diags.Errors(), "in another cluster", "-replace")
	acctest.Equal(t, "it is only in its own", []bool{stored(r, old+"/namespace/stays") != nil, stored(r, other+"/namespace/stays") != nil}, []bool{true, false})

	// As when the same apply has replaced the cluster.
	r.Delete("cluster/" + old)
	created := r.During(func() { namespace.Apply(config) })
	for _, request := range created {
		if strings.Contains(string(request.Body), "lifecycle.cattle.io") {
			t.Errorf("the old namespace's marks were sent: %s", request.Body)
		}
	}
	acctest.Equal(t, "the new one's project", stored(r, other+"/namespace/stays")["projectId"], config["project_id"])
	namespace.Converged(config)
}
