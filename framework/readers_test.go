package framework_test

import (
	"fmt"
	"slices"
	"testing"

	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/test/kit/acctest"
)

func TestUsersComeInOrderOverEveryPage(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	var want []string
	for n := range 2100 {
		// Ids run against usernames.
		id := fmt.Sprintf("u-%05d", 9999-n)
		r.Put("user", id, acctest.Values{"username": fmt.Sprintf("user-%05d", n), "labels": map[string]any{"shift": fmt.Sprint(n % 100), "kind": ""}})
		if n%100 == 7 {
			want = append(want, id)
		}
	}
	var found acctest.Values
	requests := r.During(func() {
		found = r.Provider().Data("rancher2_users", acctest.Values{"labels": acctest.Values{"shift": "7", "kind": ""}})
	})
	acctest.Equal(t, "the ids", found["ids"], want)
	acctest.Equal(t, "the number of pages", len(requests), 3)
}

func TestPluralDataSourcesFilter(t *testing.T) {
	t.Parallel()
	type values = acctest.Values
	r := acctest.StandIn(t)
	p := r.Provider()
	gold := values{"tier": "gold"}
	cluster := p.Create("rancher2_cluster", values{"name": "edge", "labels": gold, "generate_kube_config": false}).ID()
	shops := []string{
		p.Create("rancher2_project", values{"cluster_id": "local", "name": "Shop & Co", "labels": gold}).ID(),
		p.Create("rancher2_project", values{"cluster_id": "local", "name": "Shop & Co"}).ID(),
	}
	p.Create("rancher2_namespace", values{"project_id": shops[0], "name": "web", "labels": gold, "description": "Front"})
	user := p.Create("rancher2_user", values{"username": "robot", "name": "A Robot", "password": "a-long-password"}).ID()

	for _, c := range []struct {
		noun   string
		config values
		want   []string
	}{
		{"clusters", nil, []string{cluster, "local"}},
		{"clusters", values{"labels": gold}, []string{cluster}},
		{"clusters", values{"name": "edg"}, []string{}},
		{"projects", values{"name": "Shop & Co"}, slices.Sorted(slices.Values(shops))},
		{"projects", values{"name": "Shop & Co", "labels": gold}, shops[:1]},
		{"projects", values{"name": "Shop & Co", "cluster_id": cluster}, []string{}},
		{"namespaces", values{"project_id": shops[0]}, []string{"web"}},
		{"namespaces", values{"project_id": shops[1]}, []string{}},
		{"namespaces", values{"cluster_id": "local", "name": "default"}, []string{"default"}},
		{"users", values{"name": "A Robot"}, []string{user}},
		{"users", values{"username": "robot"}, []string{user}},
		{"users", values{"labels": values{"absent": ""}}, []string{}},
	} {
		requests := r.During(func() {
			acctest.Equal(t, fmt.Sprint(c.noun, c.config), p.Data("rancher2_"+c.noun, c.config)["ids"], c.want)
		})
		acctest.Equal(t, "the writes", acctest.Count(requests, acctest.On("POST", "")), 0)
	}
	row := p.Data("rancher2_namespaces", values{"cluster_id": "local", "labels": gold}).Object("namespaces.0")
	acctest.Equal(t, "a namespace", []any{row["name"], row["project_id"], row["description"], row["builtin"], row.Get("labels.tier")}, []any{"web", shops[0], "Front", false, "gold"})
	row = p.Data("rancher2_clusters", values{"name": "local"}).Object("clusters.0")
	acctest.Equal(t, "a cluster", []any{row["state"], row["driver"], row["kubernetes_version"], row["fleet_workspace_name"], row["builtin"]}, []any{"active", "imported", "v1.34.3", "fleet-local", true})

	for _, c := range []struct {
		noun, want string
		config     values
	}{
		{"projects", `cluster_id is "edge", which uses a name in place of an id`, values{"cluster_id": "edge"}},
		{"projects", `no cluster "c-nope1"`, values{"cluster_id": "c-nope1"}},
		{"namespaces", `"c-nope1"`, values{"cluster_id": "c-nope1"}},
		{"namespaces", `no project "local:p-nope1"`, values{"project_id": "local:p-nope1"}},
		{"namespaces", "[cluster_id,project_id]", nil},
		{"users", "line break", values{"username": "robot\nother"}},
		{"users", "at least 1", values{"username": " \n"}},
		{"users", "at least 1", values{"name": ""}},
	} {
		_, diags := p.TryData("rancher2_"+c.noun, c.config)
		acctest.Contains(t, diags.Errors(), c.want)
	}
}

func TestSavedNewlineIsNoPartOfAFilterOrAnID(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	p := r.Provider()
	acctest.Equal(t, "the users", len(p.Data("rancher2_users", acctest.Values{"username": "admin\r\n"}).Objects("users")), 1)
	acctest.Equal(t, "the projects", len(p.Data("rancher2_projects", acctest.Values{"cluster_id": "local\n", "name": " System\n"}).Objects("projects")), 1)

	_, account := r.NewUser()
	config := acctest.Values{"username": account.Username, "password": account.Password, "cluster_id": "local\n", "auth_provider": "Local\n", "description": "CI\n"}
	token := p.Create("rancher2_service_account_token", config)
	acctest.Equal(t, "the token's cluster", r.Objects()["token/"+token.ID()]["clusterId"], "local")
	token.Converged(config)
	config["cluster_id"] = "local"
	acctest.Equal(t, "the plan for a clean id", token.Plan(config).Action, acctest.Update)
}

func TestCurrentUserNeedsNoRole(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	id, account := r.NewUser()
	as := func(account identity.Account, scope string) *acctest.Provider {
		return r.WithEnv("RANCHER_TOKEN_KEY", r.NewToken(account, scope)).Provider()
	}
	acctest.Equal(t, "the user", as(account, "").Data("rancher2_current_user", nil),
		acctest.Values{"id": id, "username": account.Username, "name": account.Username, "principal_ids": []string{"local://" + id}})
	acctest.Equal(t, "the admin", r.Provider().Data("rancher2_current_user", nil)["username"], "admin")
	_, diags := as(account, "local").TryData("rancher2_current_user", nil)
	acctest.Contains(t, diags.Errors(), "scoped to a cluster")
}
