package properties_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

var listSeeds = flag.Uint64("list-seeds", 2, "how many estates are planned both from lists and from single reads")

// member is a resource or, with no Resource, a data source.
type member struct {
	*acctest.Resource
	typeName string
	config   acctest.Values
}

// outcome is all that Terraform learns of a member in a plan. It leaves the member as it is.
func (m member) outcome(p *acctest.Provider) []any {
	if m.Resource == nil {
		state, said := p.TryData(m.typeName, m.config)
		return []any{state, said.Errors(), said.Warnings()}
	}
	r := *m.Resource
	r.Provider = p
	said := r.TryRefresh()
	plan := r.TryPlan(m.config)
	said = append(said, plan.Diagnostics...)
	return []any{r.State, r.Private(), plan.Action, plan.Changed, said.Errors(), said.Warnings()}
}

// estate has several objects of most kinds that are listed, and a user whose rights on them change.
type estate struct {
	t        *testing.T
	rancher  *acctest.Rancher
	random   *rand.Rand
	members  []member
	projects []string
	// own holds the stand-in's keys of what was made, and grants those of the planner's bindings.
	own, grants []string
	planner     string
}

func (e *estate) build() {
	p := e.rancher.Provider()
	create := func(typeName string, config acctest.Values) string {
		e.members = append(e.members, member{p.Create("rancher2_"+typeName, config), typeName, config})
		return e.members[len(e.members)-1].ID()
	}
	lookUp := func(typeName string, config acctest.Values) {
		e.members = append(e.members, member{nil, "rancher2_" + typeName, config})
	}
	for i := range 5 {
		name := fmt.Sprint("team-", i)
		user := create("user", acctest.Values{"username": name, "password": "password-of-" + name})
		create("global_role_binding", acctest.Values{"global_role_id": "user-base", "user_id": user})
		create("cluster_role_template_binding", acctest.Values{"name": name, "cluster_id": "local", "role_template_id": "nodes-view", "user_id": user})
		create("role_template", acctest.Values{"name": name, "context": "project"})
		project := create("project", acctest.Values{"cluster_id": "local", "name": name})
		e.projects = append(e.projects, project)
		create("namespace", acctest.Values{"name": name, "project_id": project})
		for n, role := range []string{"project-member", "read-only"} {
			create("project_role_template_binding", acctest.Values{"name": role, "project_id": project, "role_template_id": role, "user_id": user})
			create("secret", acctest.Values{"name": fmt.Sprint("wide-", n), "project_id": project, "data": acctest.Values{"key": "dmFsdWU="}})
			create("secret", acctest.Values{"name": fmt.Sprint("own-", n), "project_id": project, "namespace_id": name, "data": acctest.Values{"key": "dmFsdWU="}})
		}
		for n := range 3 {
			for _, typeName := range []string{"secret_v2", "config_map_v2"} {
				create(typeName, acctest.Values{"cluster_id": "local", "namespace": name, "name": fmt.Sprint("n", n), "data": acctest.Values{"key": name}})
			}
		}
		for _, release := range []string{"n0", "n1"} {
			create("app_v2", acctest.Values{
				"cluster_id": "local", "namespace": name, "name": release,
				"repo_name": "rancher-charts", "chart_name": "scn-web", "values": "team: " + name,
			})
		}
		create("fleet_git_repo", acctest.Values{"name": name, "workspace": "fleet-local", "repo": "https://git.example.test/a.git", "paths": []string{pick(e.random, "good", "broken")}})
		create("fleet_helm_op", acctest.Values{"name": name + "-chart", "workspace": "fleet-local", "repo": "https://charts.example.test", "chart": "scn-web"})
		lookUp("user", acctest.Values{"username": name})
		lookUp("project", acctest.Values{"cluster_id": "local", "name": name})
		lookUp("namespace", acctest.Values{"project_id": project, "name": name})
		lookUp("secret_v2", acctest.Values{"cluster_id": "local", "namespace": name, "name": "n0"})
	}
	e.rancher.Settle()
	for _, m := range e.members {
		if m.Resource != nil {
			m.Refresh()
			e.own = append(e.own, m.key())
			acctest.Equal(e.t, "whether there is "+m.key(), e.exists(m.key()), true)
		}
	}
}

// key is the stand-in's for a resource's object.
func (m member) key() string {
	prefix := map[string]string{
		"user": "user/", "global_role_binding": "globalRoleBinding/", "cluster_role_template_binding": "clusterRoleTemplateBinding/",
		"role_template": "roleTemplate/", "project": "project/", "project_role_template_binding": "projectRoleTemplateBinding/",
		"namespace": "local/namespace/", "secret": "local/secret/", "secret_v2": "local/secret/", "config_map_v2": "local/configmap/",
		"app_v2": "local/catalog.cattle.io.app/", "fleet_git_repo": "local/fleet.cattle.io.gitrepo/", "fleet_helm_op": "local/fleet.cattle.io.helmop/",
	}[m.typeName]
	if m.config["namespace_id"] != nil {
		prefix = "local/namespacedSecret/"
	}
	return prefix + strings.TrimPrefix(m.ID(), "local.")
}

func (e *estate) exists(key string) bool {
	return len(e.rancher.Select(func(k string) bool { return k == key })) > 0
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// meddle changes or deletes a few objects from outside.
func (e *estate) meddle() {
	for range 12 {
		key := pick(e.random, e.own...)
		change, mark, project := e.random.IntN(6), fmt.Sprint("mark-", e.random.IntN(1000)), pick(e.random, e.projects...)
		if !e.exists(key) {
			continue
		}
		if change == 0 {
			e.rancher.Delete(key)
			continue
		}
		if strings.Contains(key, "catalog.cattle.io.app/") && change > 2 {
			e.rancher.UpgradeElsewhere(key, func(values map[string]any) { values["outside"] = mark })
			continue
		}
		e.rancher.Edit(key, func(stored map[string]any) {
			switch o, v1 := wire.Object(stored), stored["metadata"] != nil; {
			case strings.Contains(key, "fleet.cattle.io") && change > 2:
				o.Set("spec.serviceAccount", mark)
			case v1 && change == 1:
				o.Set("metadata.labels.owner", "helm")
			case v1 && change == 2:
				o.Set("metadata.annotations.outside", mark)
			case v1:
				o.Set("data.key", pick(e.random, "b3RoZXI=", "/w=="))
			case strings.Contains(key, "/namespace/") && change < 3:
				o["projectId"] = project
			case change < 4:
				o.Set("labels.outside", mark)
			default:
				o["description"] = mark
			}
		})
	}
}

// regrant gives the planner new rights. Some let it list what it may not get, which only a list would show.
func (e *estate) regrant(admin bool) {
	for _, key := range e.grants {
		if e.exists(key) {
			e.rancher.Delete(key)
		}
	}
	e.grants = nil
	grant := func(kind, id string, binding wire.Object) {
		binding["userId"] = e.planner
		e.rancher.Put(kind, id, binding)
		e.grants = append(e.grants, kind+"/"+id)
	}
	global := pick(e.random, "user", "user-base", "users-manage", "lists-only", "gets-some")
	if admin {
		global = "admin"
	}
	grant("globalRoleBinding", "planner", wire.Object{"globalRoleId": global})
	if role := pick(e.random, "", "", "", "cluster-member", "cluster-owner", "lists-only"); role != "" {
		grant("clusterRoleTemplateBinding", "local:planner", wire.Object{"clusterId": "local", "roleTemplateId": role})
	}
	for _, project := range e.projects {
		if role := pick(e.random, "", "project-owner", "project-owner", "read-only", "lists-only", "gets-some"); role != "" {
			grant("projectRoleTemplateBinding", strings.Replace(project, ":", "-", 1)+":planner", wire.Object{"projectId": project, "roleTemplateId": role})
		}
	}
}

func (e *estate) defineOddRoles() {
	rule := func(verb string, names ...any) any {
		return map[string]any{"apiGroups": []any{"*"}, "resources": []any{"*"}, "verbs": []any{verb}, "resourceNames": names}
	}
	for _, kind := range []string{"globalRole", "roleTemplate"} {
		e.rancher.Put(kind, "lists-only", wire.Object{"name": "lists-only", "rules": []any{rule("list")}})
		e.rancher.Put(kind, "gets-some", wire.Object{"name": "gets-some", "rules": []any{rule("list"), rule("get", "n0", "n1", "own-0", "read-only", "team-1")}})
	}
}

func TestAPlanFromListsIsThePlanFromSingleReads(t *testing.T) {
	t.Parallel()
	for seed := range *listSeeds {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			acctest.OnVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
				e := &estate{t: t, rancher: r, random: rand.New(rand.NewPCG(seed, 0))}
				e.build()
				e.defineOddRoles()
				planner, account := r.NewUser()
				e.planner = planner
				p := r.WithEnv("RANCHER_TOKEN_KEY", r.NewToken(account, "")).Provider()
				for round := range 4 {
					e.meddle()
					e.regrant(round == 0)
					r.Settle()
					e.planBothWays(p, round == 0)
				}
			})
		})
	}
}

func (e *estate) planBothWays(p *acctest.Provider, mustSave bool) {
	e.random.Shuffle(len(e.members), func(a, b int) { e.members[a], e.members[b] = e.members[b], e.members[a] })
	want := make([][]any, len(e.members))
	singly := e.rancher.During(func() {
		for i, m := range e.members {
			// The first read of a run is a single one.
			p.Forget()
			want[i] = m.outcome(p)
		}
	})
	p.Forget()
	listing := e.rancher.During(func() {
		acctest.TenAtATime(len(e.members), func(i int) {
			acctest.Equal(e.t, fmt.Sprint(e.members[i].typeName, e.members[i].config), e.members[i].outcome(p), want[i])
		})
	})
	if mustSave && len(listing) >= len(singly)*9/10 || len(listing) > len(singly)*5/4 {
		e.t.Errorf("the plan took %d requests, and takes %d singly", len(listing), len(singly))
	}
	acctest.Equal(e.t, "the lists from steve's cache", acctest.Count(listing, acctest.On("GET", "pagesize=")), 0)
}
