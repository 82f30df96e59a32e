package workloads_test

import (
	"net/http"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

const catalogKey = "local/catalog.cattle.io.clusterrepo/a"

func TestCatalogWaitsForItsOwnDownload(t *testing.T) {
	t.Parallel()
	_, p := start(t)
	catalog := p.Create(catalogType, named("url", "https://a.test"))
	acctest.Contains(t, catalog.TryApply(named("url", "https://broken.invalid")).Errors(), "failed to parse response from https://broken.invalid/index.yaml")
	acctest.Contains(t, catalog.Refresh().Warnings(), "cannot download")
	// The condition for HTTP stays False.
	catalog.Apply(named("url", "oci://a.test/charts"))
	catalog.Apply(named("url", "https://b.test"))
	acctest.Equal(t, "the warnings", catalog.Refresh().Warnings(), "")

	broken := p.Resource(catalogType)
	acctest.Contains(t, broken.TryApply(named("name", "b", "url", "https://broken.invalid")).Errors(), "could not be downloaded")
	acctest.Equal(t, "tainted", broken.Tainted, true)
}

func TestCatalogBranchComesAndGoesWithGit(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	catalog := p.Resource(catalogType)
	for _, step := range []struct{ config, want values }{
		{named("git_repo", "git@a.test:charts.git"), values{"gitRepo": "git@a.test:charts.git", "gitBranch": "master"}},
		{named("git_repo", "https://a.test/c", "git_branch", "main"), values{"gitRepo": "https://a.test/c", "gitBranch": "main"}},
		{named("git_repo", "https://a.test/d"), values{"gitRepo": "https://a.test/d", "gitBranch": "main"}},
		{named("url", "https://a.test", "refresh_interval", 60), values{"url": "https://a.test", "refreshInterval": 60}},
		{named("git_repo", "https://a.test/d", "refresh_interval", 0), values{"gitRepo": "https://a.test/d", "gitBranch": "master"}},
	} {
		catalog.Apply(step.config)
		acctest.Equal(t, "the spec", stored(r, catalogKey)["spec"], with(step.want, "enabled", true))
		catalog.Converged(step.config)
	}
}

func TestCatalogSecret(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	p.Create(secretType, named("data", values{"username": "a"}))
	lone := named("url", "https://a.test", "secret_namespace", "default")
	catalog := p.Resource(catalogType)
	acctest.Contains(t, catalog.Apply(lone).Warnings(), "no effect without secret_name")
	catalog.Converged(lone)

	config, want := with(lone, "secret_name", "a"), values{"name": "a", "namespace": "default"}
	catalog.Apply(config)
	acctest.Equal(t, "the secret", stored(r, catalogKey).Get("spec.clientSecret"), want)
	r.Edit(catalogKey, func(o map[string]any) {
		values(o).Delete("spec.clientSecret")
		values(o).Delete("spec.enabled")
	})
	acctest.Equal(t, "enabled, with no such field", p.Import(catalogType, "local.a").State["enabled"], true)
	catalog.Refresh()
	catalog.Apply(config)
	acctest.Equal(t, "the restored secret", stored(r, catalogKey).Get("spec.clientSecret"), want)
	catalog.Apply(named("url", "https://a.test"))
	acctest.Equal(t, "the removed secret", stored(r, catalogKey).Get("spec.clientSecret"), nil)
}

func TestCatalogTypeArrivesLate(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	cluster, connect := newCluster(t, r)
	connect(true)
	// v1 answers an empty 404 for a type that it does not have.
	lacking := func(method string) {
		r.Inject(standin.Fault{
			Match: acctest.On(method, "clusterrepos"), Times: 3, Status: 404, Body: "\n", Header: http.Header{"X-Api-Cattle-Auth": {"true"}},
		})
	}
	lacking("POST")
	p.Create(catalogType, named("cluster_id", cluster, "url", "https://a.test"))
	lacking("GET")
	app := p.Create(appType, named("cluster_id", cluster, "namespace", "web", "repo_name", "a", "chart_name", "podinfo"))
	acctest.Equal(t, "the id", app.ID(), cluster+".web/a")
}
