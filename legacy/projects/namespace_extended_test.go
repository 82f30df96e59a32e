package projects_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func TestNamespacesOfAProjectWithAnExtendedQuota(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	gpus := func(n string) values { return values{"requests.nvidia.com/gpu": n} }
	project := newProject(p, "resource_quota", with(podQuota("10", "1"), "project_limit.extended", gpus("4"), "namespace_default_limit.extended", gpus("1")))
	namespace := p.Resource(namespaceType)
	step := func(config, want values) {
		t.Helper()
		namespace.Apply(config)
		r.Settle()
		namespace.Converged(config)
		acctest.Equal(t, "the limit", stored(r, "local/namespace/models").Get("resourceQuota.limit"), want)
	}
	// The v3 API refuses each of these writes.
	plain := values{"name": "models", "project_id": project, "resource_quota": pods("2")}
	step(plain, values{"pods": "2", "extended": gpus("1")})
	plain = with(plain, "description", "Training", "labels", values{"a": "b"}, "container_resource_limit", values{"limits_cpu": "1"})
	step(plain, values{"pods": "2", "extended": gpus("1")})
	own := with(plain, "resource_quota.limit.extended", gpus("3"))
	step(own, values{"pods": "2", "extended": gpus("3")})

	found := p.Data(namespaceType, values{"name": "models", "project_id": project})
	acctest.Equal(t, "the data source", found.Get("resource_quota.0.limit.0.extended"), gpus("3"))
	imported := p.Import(namespaceType, project+".models")
	imported.Converged(own)
	imported.Converged(plain)
	r.Edit("local/namespace/models", func(o map[string]any) { values(o).Set("resourceQuota.limit.extended", gpus("2")) })
	namespace.Refresh()
	step(own, values{"pods": "2", "extended": gpus("3")})

	for want, extended := range map[string]values{"must limit the same resources as the project": {"example.test/other": "1"}, "nvidia.com/gpu": gpus("2")} {
		second := with(own, "name", "second", "resource_quota.limit.extended", extended, "timeouts", values{"create": "1s"})
		acctest.Contains(t, p.Resource(namespaceType).TryApply(second).Errors(), want)
	}
	step(plain, values{"pods": "2", "extended": gpus("1")})
}

func TestANamespaceThatAsksForLessThanTheDefaultFits(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	gpus := func(n string) values { return values{"requests.nvidia.com/gpu": n} }
	project := newProject(p, "resource_quota", with(podQuota("10", "1"), "project_limit.extended", gpus("4"), "namespace_default_limit.extended", gpus("1")))
	for i, share := range []string{"4", "0"} {
		config := values{"name": []string{"models", "web"}[i], "project_id": project, "resource_quota": with(pods("2"), "limit.extended", gpus(share))}
		namespace := p.Create(namespaceType, config)
		r.Settle()
		namespace.Converged(config)
	}
}
