package access_test

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
	"terraform-provider-rancher2/tools/toolbox"
)

const globalBindingType = "rancher2_global_role_binding"

// forEveryBinding adds the global binding, as a port and as its twin, to forBothTargets.
func forEveryBinding(t *testing.T, test func(t *testing.T, b binder)) {
	t.Helper()
	forBothTargets(t, test)
	for _, twins := range []string{"", "all"} {
		t.Run("global, twins="+twins, func(t *testing.T) {
			t.Parallel()
			r := acctest.StandIn(t).WithEnv(catalog.Switch, twins)
			b := binder{Rancher: r, provider: r.Provider(), typeName: globalBindingType, kind: "globalRoleBinding/", config: values{"name": "member", "global_role_id": "user-base"}}
			b.user, _ = r.NewUser()
			test(t, b)
		})
	}
}

func putAlice(r *acctest.Rancher) {
	r.Put("user", "u-alice", values{"username": "alice", "name": "Alice", "principalIds": []any{"local://u-alice", "github_user://1"}})
}

func TestBindingForNobodyIsRefused(t *testing.T) {
	t.Parallel()
	forEveryBinding(t, func(t *testing.T, b binder) {
		putAlice(b.Rancher)
		existing := b.provider.Create(b.typeName, with(b.config, "user_id", b.user))
		for id, want := range map[string]string{"alice": `set user_id = "u-alice"`, "alice@example.test": "not a name or an e-mail address", "u-typo1": `"u-abcde"`} {
			config := with(b.config, "name", "second", "user_id", id)
			requests := b.During(func() {
				acctest.Contains(t, b.provider.Resource(b.typeName).TryApply(config).Errors(), `user_id is "`+id+`"`, "no user has that id", want)
				acctest.Contains(t, existing.TryPlan(config).Diagnostics.Errors(), want)
			})
			acctest.Equal(t, "the bindings made", acctest.Count(requests, acctest.On("POST", "bindings")), 0)
		}
		if b.typeName != globalBindingType {
			errors := b.provider.Resource(b.typeName).TryApply(with(b.config, "name", "second", "user_principal_id", "local://alice")).Errors()
			acctest.Contains(t, errors, `user_principal_id is "local://alice"`, `"u-alice"`)
		}
	})
}

func TestUserAndPrincipalMustAgree(t *testing.T) {
	t.Parallel()
	forEveryBinding(t, func(t *testing.T, b binder) {
		putAlice(b.Rancher)
		config := with(b.config, "user_id", "u-alice", "user_principal_id", "github_user://1")
		binding := b.provider.Create(b.typeName, config)
		binding.Converged(config)
		for _, edited := range []values{
			with(config, "user_id", b.user), with(config, "user_principal_id", "local://"+b.user), with(config, "user_principal_id", "github_user://2"),
		} {
			acctest.Contains(t, binding.TryPlan(edited).Diagnostics.Errors(), "not the same person")
			acctest.Contains(t, b.provider.Resource(b.typeName).TryApply(with(edited, "name", "second")).Errors(), "not the same person")
		}
		binding.Apply(with(config, "user_principal_id", "local://u-alice"))
		if b.typeName != globalBindingType {
			acctest.Contains(t, binding.Validate(with(b.config, "group_id", "a", "group_principal_id", "okta_group://a")).Errors(), "gives neither the role")
		}
	})
}

func TestProjectOwnerWhoMayNotReadUsers(t *testing.T) {
	t.Parallel()
	r, admin := start(t)
	putAlice(r)
	project := admin.Create("rancher2_project", values{"cluster_id": "local", "name": "Team"}).ID()
	robot, account := r.NewUser("user")
	config := values{"name": "robot", "project_id": project, "role_template_id": "project-owner"}
	admin.Create(projectBindingType, with(config, "user_id", robot))
	r.Settle()
	binding := r.WithEnv("RANCHER_TOKEN_KEY", r.NewToken(account, "")).Provider().Resource(projectBindingType)
	config = with(config, "name", "alice", "role_template_id", "read-only")
	for id, want := range map[string]string{"alice": `set user_id = "u-alice"`, "u-typo1": "no user has that id"} {
		acctest.Contains(t, binding.TryApply(with(config, "user_id", id)).Errors(), want)
	}
	both := with(config, "user_id", "u-alice", "user_principal_id", "github_user://1")
	acctest.Equal(t, "the warnings", binding.Apply(both).Warnings(), "")
	acctest.Contains(t, binding.TryPlan(with(both, "user_principal_id", "github_user://2")).Diagnostics.Errors(), "only one of user_id and user_principal_id changes")

	binding.Destroy()
	r.Inject(standin.Fault{Match: func(request standin.Request) bool { return strings.Contains(request.Path, "principals") }, Status: 403})
	acctest.Contains(t, binding.Apply(with(config, "user_id", "u-alice")).Warnings(), "user_id could not be checked")
}

func TestGeneratedBindingNamesItsUserOnce(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	user, _ := r.NewUser()
	project := p.Create("rancher2_project", values{"cluster_id": "local", "name": "Team"}).ID()
	var imports strings.Builder
	for typeName, config := range map[string]values{
		clusterBindingType: {"cluster_id": "local", "role_template_id": "nodes-view"},
		projectBindingType: {"project_id": project, "role_template_id": "read-only"},
		globalBindingType:  {"global_role_id": "user-base"},
	} {
		id := p.Create(typeName, with(config, "name", "member", "user_id", user)).ID()
		imports.WriteString("import {\n  to = " + typeName + ".a\n  id = \"" + id + "\"\n}\n")
	}
	r.Settle()
	w := r.Workspace().Config(imports.String())
	// Earlier versions do not ask the provider what to generate.
	w.CLI = acctest.Tool(t, toolbox.Terraform())
	w.Run("plan", "-generate-config-out=generated.tf")
	generated := w.ReadFile("generated.tf")
	acctest.Equal(t, "the ids and the principals in\n"+generated, []int{strings.Count(generated, `"`+user+`"`), strings.Count(generated, "local://")}, []int{3, 0})
	acctest.Contains(t, w.Apply(), "3 imported, 0 added, 0 changed")
}
