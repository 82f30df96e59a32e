package projects_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestNamespaceMoves(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	from, to := newProject(p), newProject(p)
	config := values{"name": "moves", "project_id": from, "labels": values{"tier": "gold"}}
	namespace := p.Create(namespaceType, config)
	namespace.Converged(config)
	for _, target := range []string{to, "local:", from, "local"} {
		config = with(config, "project_id", target, "description", "in "+target)
		acctest.Equal(t, "the plan", namespace.Plan(config).Action, acctest.Update)
		namespace.Apply(config)
		want := target
		if !strings.Contains(target, ":p-") {
			want = ""
		}
		acctest.Equal(t, "the project", stored(r, "local/namespace/moves").String("projectId"), want)
		namespace.Converged(config)
	}
	for _, id := range []string{"local.moves", "local:.moves"} {
		acctest.Equal(t, "project_id after the import", p.Import(namespaceType, id).State["project_id"], "local:")
	}

	config = with(config, "project_id", to)
	namespace.Apply(config)
	r.Edit("local/namespace/moves", func(o map[string]any) { delete(o, "projectId") })
	namespace.Refresh()
	acctest.Equal(t, "the plan after it was taken out", namespace.Plan(config).Changed, []string{"project_id"})
	namespace.Apply(config)
	acctest.Equal(t, "the project", stored(r, "local/namespace/moves")["projectId"], to)

	_, diags := p.TryData(namespaceType, values{"name": "moves", "project_id": from})
	acctest.Contains(t, diags.Errors(), "not found", to)
}

func TestInheritedContainerLimitIsNoChange(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	const key = "local/namespace/inherits"
	config := values{"name": "inherits", "project_id": newProject(p, "container_resource_limit", values{"limits_cpu": "500m"})}
	namespace := p.Create(namespaceType, config)
	acctest.Equal(t, "the plan with no refresh", namespace.Plan(config).Action, acctest.NoOp)
	namespace.Converged(config)
	// A state with no private part, as the incumbent's.
	p.Load(namespaceType, 0, namespace.State).Converged(config)

	config = with(config, "description", "updated")
	namespace.Apply(config)
	acctest.Equal(t, "the plan with no refresh", namespace.Plan(config).Action, acctest.NoOp)

	own := with(config, "container_resource_limit", values{"limits_cpu": "2"})
	namespace.Apply(own)
	acctest.Equal(t, "its own limit", stored(r, key)["containerDefaultResourceLimit"], values{"limitsCpu": "2"})
	namespace.Converged(own)
	namespace.Apply(config)
	acctest.Equal(t, "the limit once its own is removed", stored(r, key)["containerDefaultResourceLimit"], values{"limitsCpu": "500m"})
	namespace.Converged(config)

	r.Edit(key, func(o map[string]any) { o["containerDefaultResourceLimit"] = map[string]any{"limitsCpu": "3"} })
	namespace.Refresh()
	acctest.Equal(t, "the plan after a change in Rancher", namespace.Plan(config).Changed, []string{"container_resource_limit"})
}

// createTogether creates namespaces at once, each through the provider that one gives, and returns their errors.
func createTogether(n int, project string, one func() *acctest.Provider) ([]*acctest.Resource, []string) {
	namespaces, failures := make([]*acctest.Resource, n), make([]string, n)
	for i := range n {
		namespaces[i] = one().Resource(namespaceType)
	}
	var group sync.WaitGroup
	for i, namespace := range namespaces {
		group.Go(func() {
			failures[i] = namespace.TryApply(values{"name": fmt.Sprint("team-", i), "project_id": project, "timeouts": values{"create": "3s"}}).Errors()
		})
	}
	group.Wait()
	return namespaces, failures
}

func TestNamespacesDoNotRaceForAQuota(t *testing.T) {
	t.Parallel()
	_, p := start(t)
	namespaces, failures := createTogether(6, newProject(p, "resource_quota", podQuota("4", "1")), func() *acctest.Provider { return p })
	made := 0
	for i, namespace := range namespaces {
		if namespace.State == nil {
			acctest.Contains(t, failures[i], "exceeds projectLimit on fields: pods=5")
			continue
		}
		made++
		acctest.Equal(t, "the errors and warnings of one that fits", failures[i]+namespace.Refresh().Warnings(), "")
	}
	acctest.Equal(t, "the namespaces made", made, 4)
}

func TestNamespacesWithoutAQuotaAreCreatedTogether(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	project := newProject(p)
	p.Create(namespaceType, values{"name": "first", "project_id": project})
	// No POST is answered until all have arrived.
	const n = 3
	var arrived sync.WaitGroup
	arrived.Add(n)
	r.OnRequest(func(request standin.Request) {
		if request.Method == "POST" {
			arrived.Done()
			arrived.Wait()
		}
	})
	_, failures := createTogether(n, project, func() *acctest.Provider { return p })
	acctest.Equal(t, "the errors", strings.Join(failures, ""), "")
}

func TestQuotaThatFailedValidationIsReported(t *testing.T) {
	t.Parallel()
	// Separate runs cannot take turns. The controller acts only once all three have been admitted.
	r, p := start(t, standin.Options{Lag: time.Hour})
	config := projectConfig("resource_quota", podQuota("2", "1"))
	project := p.Create(projectType, config)
	r.OnRequest(func(standin.Request) {
		if all := r.Objects(); all["local/namespace/team-0"] != nil && all["local/namespace/team-1"] != nil && all["local/namespace/team-2"] != nil {
			r.Settle()
		}
	})
	namespaces, failures := createTogether(3, project.ID(), func() *acctest.Provider { return r.Provider() })
	for i, namespace := range namespaces {
		acctest.Contains(t, failures[i], "Resource quota [pods=3] exceeds project limit", "quota of zero")
		acctest.Equal(t, "tainted", namespace.Tainted, true)
		acctest.Contains(t, namespace.Refresh().Warnings(), "quota failed validation")
	}
	own := values{"name": "team-0", "project_id": project.ID(), "resource_quota": pods("1"), "timeouts": values{"update": "300ms"}}
	namespaces[0].Tainted = false
	acctest.Contains(t, namespaces[0].TryApply(own).Errors(), "quota of zero")
	acctest.Equal(t, "the quota in the state", namespaces[0].State["resource_quota"], []any{})
	project.Apply(with(config, "resource_quota", podQuota("3", "1")))
	defer namespaces[0].Converged(own)
	acctest.Equal(t, "the warnings once the limit is raised", namespaces[0].Refresh().Warnings(), "")
}

func TestUnreachableClusterDoesNotLoseANamespace(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	namespace := p.Create(namespaceType, values{"name": "kept", "project_id": "local:", "timeouts": values{"delete": "300ms"}})
	lift := r.Inject(standin.Fault{Match: acctest.On("DELETE", "namespaces"), Status: 503})
	acctest.Contains(t, namespace.TryDestroy().Errors(), "503")
	acctest.Equal(t, "the id", namespace.ID(), "kept")
	lift()
	namespace.Destroy()
	acctest.Equal(t, "deleted", stored(r, "local/namespace/kept") == nil, true)
}
