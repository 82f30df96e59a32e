package projects_test

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// onVirtualClock is for a test that sits out the provider's waits.
func onVirtualClock(t *testing.T, test func(t *testing.T, r *acctest.Rancher, p *acctest.Provider)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r, p := start(t, standin.Options{InMemory: true})
		test(t, r, p)
	})
}

func TestNamespaceMovesToAProjectWithAQuota(t *testing.T) {
	t.Parallel()
	onVirtualClock(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		small, large := newProject(p, "resource_quota", podQuota("4", "1")), newProject(p, "resource_quota", podQuota("10", "5"))
		p.Create(namespaceType, values{"name": "neighbour", "project_id": small})
		bare := values{"name": "moves", "project_id": newProject(p)}
		namespace := p.Create(namespaceType, bare)
		held := func() []any {
			o := stored(r, "local/namespace/moves")
			return []any{o["projectId"], o.Get("resourceQuota.limit.pods")}
		}
		for _, step := range []struct {
			project string
			quota   any
			want    any
		}{
			{small, nil, "1"}, {large, nil, "1"}, {large, pods("7"), "7"}, {small, pods("3"), "3"}, {large, pods("7"), "7"}, {small, nil, "1"},
			{"local:", nil, nil}, {large, pods("6"), "6"},
		} {
			config := with(bare, "project_id", step.project, "resource_quota", step.quota)
			namespace.Apply(config)
			acctest.Equal(t, "the quota", held()[1], step.want)
			acctest.Equal(t, "the warnings", namespace.Refresh().Warnings(), "")
			namespace.Converged(config)
		}
		for want, quota := range map[string]any{
			"exceeds projectLimit on fields: pods=7": nil, "on fields: pods=5": pods("4"), "must limit the same resources as the project: pods": values{"limit": values{"secrets": "1"}},
		} {
			// With no record, an omitted quota is one to keep.
			namespace := namespace.Inherited()
			acctest.Contains(t, namespace.TryApply(with(bare, "project_id", small, "resource_quota", quota)).Errors(), want)
			acctest.Equal(t, "after the refusal", append(held(), namespace.State["project_id"]), []any{large, "6", large})
		}
	})
}

func TestNamespaceThatGrowsWaitsForRoom(t *testing.T) {
	t.Parallel()
	onVirtualClock(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		project := newProject(p, "resource_quota", podQuota("4", "2"))
		config := func(name, quota string) values {
			return values{"name": name, "project_id": project, "resource_quota": pods(quota), "container_resource_limit": values{"limits_cpu": "1"}}
		}
		a, b := p.Create(namespaceType, config("a", "2")), p.Create(namespaceType, config("b", "2"))
		var group sync.WaitGroup
		group.Go(func() { acctest.Equal(t, "the errors", a.TryApply(config("a", "3")).Errors(), "") })
		time.Sleep(20 * time.Second)
		b.Apply(config("b", "1"))
		group.Wait()
		a.Converged(config("a", "3"))

		// Rancher would weigh the default quota, which no longer fits, and drop the container limit.
		described := with(config("b", "1"), "description", "small")
		b.Apply(described)
		b.Converged(described)

		acctest.Contains(t, a.TryApply(config("a", "4")).Errors(), "had no room", "resource_quota", "pods=5")
		acctest.Equal(t, "the quota", []any{a.State.Get("resource_quota.0.limit.0.pods"), stored(r, "local/namespace/a").Get("resourceQuota.limit.pods")}, []string{"3", "3"})
	})
}

func TestProjectShrinksInTwoSteps(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		// With no webhook, nothing else checks a patch of one quota.
		_, p := start(t, standin.Options{InMemory: true, NoWebhook: true})
		config := projectConfig("resource_quota", podQuota("4", "1"))
		project := p.Create(projectType, config)
		namespaces := map[string]*acctest.Resource{}
		for _, name := range []string{"a", "b"} {
			namespaces[name] = p.Create(namespaceType, values{"name": name, "project_id": project.ID(), "resource_quota": pods("2")})
		}
		acctest.Contains(t, project.TryApply(with(config, "resource_quota", podQuota("4", "5"))).Errors(), "exceeds project_limit on fields: pods=5")
		acctest.Contains(t, project.TryApply(with(config, "resource_quota.project_limit.secrets", "1")).Errors(), "must limit the same resources")
		config = with(config, "resource_quota", podQuota("2", "1"))
		acctest.Contains(t, project.TryApply(config).Errors(), "hold together (a, b)", "first put project_limit back", "then lower project_limit")
		acctest.Equal(t, "the limit in the state", project.State.Get("resource_quota.0.project_limit.0.pods"), "4")
		for name, namespace := range namespaces {
			namespace.Apply(values{"name": name, "project_id": project.ID(), "resource_quota": pods("1")})
		}
		project.Apply(config)
		project.Converged(config)
	})
}

func TestAQuotaThatLeavesTheConfigurationGoesBackToTheDefault(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	for name, c := range map[string]struct {
		project string
		want    any
	}{"limited": {newProject(p, "resource_quota", podQuota("10", "1")), "1"}, "free": {newProject(p), nil}} {
		plain := values{"name": name, "project_id": c.project}
		namespace := p.Create(namespaceType, with(plain, "resource_quota", pods("8")))
		namespace.Inherited().Converged(plain)
		namespace.Apply(plain)
		acctest.Equal(t, "the quota in the project that is "+name, stored(r, "local/namespace/"+name).Get("resourceQuota.limit.pods"), c.want)
		namespace.Converged(plain)
	}
}
