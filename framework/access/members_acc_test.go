package access_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/toolbox"
)

// newTeam is a cluster or a project whose members a test may change. A cluster that never connects has members too.
func newTeam(t *testing.T, target string) team {
	t.Helper()
	r := acctest.Any(t)
	config := values{"name": acctest.Name("members"), "generate_kube_config": false}
	if target == "project" {
		config = values{"name": acctest.Name("members"), "cluster_id": r.Downstream()}
	}
	return team{r, target, r.Provider().Create("rancher2_"+target, config).DestroyAfterTest().ID()}
}

// groupBindings returns the uid of each group's binding, by group and role.
func (m team) groupBindings(t *testing.T) map[string]string {
	t.Helper()
	bindings, err := m.Admin().Management(m.target+"RoleTemplateBindings").List(t.Context(), url.Values{m.target + "Id": {m.id}})
	acctest.Must(t, err)
	uids := map[string]string{}
	for _, binding := range bindings {
		if group := binding.String("groupPrincipalId"); group != "" && binding.String("removed") == "" {
			uids[group+" as "+binding.String("roleTemplateId")] = binding.String("uuid")
		}
	}
	return uids
}

func (m team) groupRole(role string, teams ...int) values {
	var groups []string
	for _, n := range teams {
		groups = append(groups, fmt.Sprint("github_team://", n))
	}
	return values{"role_template_id": m.target + "-" + role, "group_principal_ids": groups}
}

func (m team) liveThrough(t *testing.T) {
	t.Helper()
	members := m.resource(m.Rancher).DestroyAfterTest()
	config := values{m.target + "_id": m.id, "role": []values{m.groupRole("member", 1, 2)}}
	members.Apply(config)
	members.Converged(config)
	members.Provider.Import(members.Type, m.id).Converged(config)

	_, err := m.Admin().Management(m.target+"RoleTemplateBindings").Create(t.Context(),
		values{m.target + "Id": m.id, "roleTemplateId": m.target + "-member", "groupPrincipalId": "github_team://9"})
	acctest.Must(t, err)
	members.Refresh()
	acctest.Equal(t, "the plan after somebody was added by hand", members.Plan(config).Action, acctest.Update)

	config["role"] = []values{m.groupRole("member", 1), m.groupRole("owner", 2)}
	members.Apply(config)
	members.Converged(config)
	var bound []string
	for name := range m.groupBindings(t) {
		bound = append(bound, name)
	}
	slices.Sort(bound)
	acctest.Equal(t, "the bindings", bound, []string{"github_team://1 as " + m.target + "-member", "github_team://2 as " + m.target + "-owner"})

	members.Destroy()
	acctest.Equal(t, "the bindings after the destroy", len(m.groupBindings(t)), 0)
}

func TestAccClusterMembers(t *testing.T) {
	t.Parallel()
	newTeam(t, "cluster").liveThrough(t)
}

func TestAccProjectMembers(t *testing.T) {
	t.Parallel()
	newTeam(t, "project").liveThrough(t)
}

func TestAccProjectMembersAsAProjectOwner(t *testing.T) {
	t.Parallel()
	r := acctest.Any(t)
	owner, project := r.ProjectOwner(r.Downstream())
	// The admin made the project, and so is its owner too.
	m := team{owner, "project", project}
	members, config := m.resource(owner), values{"project_id": project, "role": acctest.With(m.groupRole("", 1), "role_template_id", "read-only")}
	acctest.Contains(t, members.Apply(config).Warnings(), "has other members")
	members.Refresh()
	members.Apply(config)
	members.Converged(config)
	members.Destroy()
	acctest.Equal(t, "the bindings after the destroy", len(m.groupBindings(t)), 0)
}

func TestAccMembersCheckTheirRolesFirst(t *testing.T) {
	t.Parallel()
	m := newTeam(t, "project")
	for role, want := range map[string]string{"project-membr": "there is no such role template", "cluster-member": "is not a project role"} {
		members := m.resource(m.Rancher)
		config := values{"project_id": m.id, "role": []values{m.groupRole("member", 1, 2), acctest.With(m.groupRole("", 3), "role_template_id", role)}}
		acctest.Contains(t, members.TryApply(config).Errors(), role, want)
		acctest.Equal(t, "whether it is in the state, and the bindings", []any{members.State != nil, len(m.groupBindings(t))}, []any{false, 0})
	}
}

// What the delete of a replacement is given is Terraform's own doing, so this runs the CLI.
func TestAccMembersKeepTheirAccessAfterAFailedCreate(t *testing.T) {
	t.Parallel()
	keepAccessAfterAFailedCreate(t, "")
}

// The cure relies on which private state the CLI gives to the delete of a replacement.
func TestMembersKeepTheirAccessWithOtherCLIs(t *testing.T) {
	t.Parallel()
	for _, cli := range []toolbox.Tool{toolbox.OldTerraform(), toolbox.OpenTofu()} {
		t.Run(cli.Name, func(t *testing.T) {
			t.Parallel()
			keepAccessAfterAFailedCreate(t, acctest.Tool(t, cli))
		})
	}
}

// keepAccessAfterAFailedCreate uses the usual CLI unless it is given another.
func keepAccessAfterAFailedCreate(t *testing.T, cli string) {
	t.Helper()
	m := newTeam(t, "project")
	var posts atomic.Int32
	w := m.Behind(func(w http.ResponseWriter, req *http.Request, rancher http.Handler) {
		if req.Method == http.MethodPost && strings.HasSuffix(req.URL.Path, "roletemplatebindings") && posts.Add(1)%10 == 3 {
			http.Error(w, "refused by the test", http.StatusBadRequest)
			return
		}
		rancher.ServeHTTP(w, req)
	}).Workspace()
	w.CLI = cmp.Or(cli, w.CLI)
	w.Config(fmt.Sprintf(`
resource "rancher2_project_members" "all" {
  project_id = %q
  role {
    role_template_id    = "read-only"
    group_principal_ids = [for i in range(4) : "github_team://${i}"]
  }
}`, m.id))
	fail := func() map[string]string {
		posts.Store(0)
		output, _ := w.Try("apply", "-auto-approve")
		acctest.Contains(t, output, "refused by the test")
		added := m.groupBindings(t)
		acctest.Equal(t, "the bindings of the create that failed, all but the refused one", len(added), 3)
		return added
	}
	fail()
	w.Destroy()
	acctest.Equal(t, "the bindings after a destroy", len(m.groupBindings(t)), 0)

	added := fail()
	w.Apply()
	now := m.groupBindings(t)
	acctest.Equal(t, "the bindings after the next apply", len(now), 4)
	for name, uid := range added {
		acctest.Equal(t, "the uid of "+name, now[name], uid)
	}
}
