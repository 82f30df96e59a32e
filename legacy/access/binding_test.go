package access_test

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// binder is a Rancher with a user, and the configuration of a binding that lacks only its subject.
type binder struct {
	*acctest.Rancher
	provider             *acctest.Provider
	typeName, kind, user string
	config               values
}

func forBothTargets(t *testing.T, test func(t *testing.T, b binder), options ...standin.Options) {
	t.Helper()
	for _, target := range []string{"cluster", "project"} {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			r, p := start(t, options...)
			b := binder{Rancher: r, provider: p, typeName: clusterBindingType, kind: target + "RoleTemplateBinding/"}
			b.user, _ = r.NewUser()
			b.config = values{"name": "member", "cluster_id": "local", "role_template_id": "nodes-view"}
			if target == "project" {
				project := p.Create("rancher2_project", values{"cluster_id": "local", "name": "Team"})
				b.typeName, b.config = projectBindingType, values{"name": "member", "project_id": project.ID(), "role_template_id": "read-only"}
			}
			test(t, b)
		})
	}
}

func TestBindingGetsTheRestOfItsSubject(t *testing.T) {
	t.Parallel()
	forBothTargets(t, func(t *testing.T, b binder) {
		binding := b.provider.Resource(b.typeName)
		other, _ := b.NewUser()
		for _, step := range []struct {
			argument, value string
			want            []string
		}{
			{"user_id", b.user, []string{b.user, "local://" + b.user, ""}},
			{"user_principal_id", "local://" + other, []string{other, "local://" + other, ""}},
			{"group_principal_id", "okta_group://R&D, Ltd.", []string{"", "", "okta_group://R&D, Ltd."}},
		} {
			config := with(b.config, step.argument, step.value)
			binding.Apply(config)
			for _, o := range [][]string{
				{binding.State.String("user_id"), binding.State.String("user_principal_id"), binding.State.String("group_principal_id")},
				subjectOf(stored(b.Rancher, b.kind+binding.ID())),
			} {
				acctest.Equal(t, "the subject", o, step.want)
			}
			binding.Converged(config)
		}
	})
}

func subjectOf(o values) []string {
	return []string{o.String("userId"), o.String("userPrincipalId"), o.String("groupPrincipalId")}
}

func TestBindingIsImportedAndFound(t *testing.T) {
	t.Parallel()
	forBothTargets(t, func(t *testing.T, b binder) {
		config := with(b.config, "user_id", b.user)
		binding := b.provider.Create(b.typeName, config)
		if b.typeName == projectBindingType {
			acctest.Equal(t, "the id", binding.ID(), strings.Replace(b.config.String("project_id"), ":", "-", 1)+":member")
		}
		imported := b.provider.Import(b.typeName, binding.ID())
		imported.Converged(config)
		imported.Converged(b.config)
		found := b.provider.Data(b.typeName, b.config)
		acctest.Equal(t, "what was found", []any{found["id"], found["user_id"]}, []any{binding.ID(), b.user})
		_, diags := b.provider.TryData(b.typeName, with(b.config, "role_template_id", "another"))
		acctest.Contains(t, diags.Errors(), "another")

		errors := b.provider.Resource(b.typeName).TryApply(with(b.config, "group_id", "team")).Errors()
		acctest.Contains(t, errors, `import it with the id "`+binding.ID()+`"`)
	})
}

func TestBadBindingIsRefusedAtPlan(t *testing.T) {
	t.Parallel()
	forBothTargets(t, func(t *testing.T, b binder) {
		binding := b.provider.Resource(b.typeName)
		requests := b.During(func() {
			for want, config := range map[string]values{
				"needs a subject":       with(b.config, "user_id", ""),
				"one user or one group": with(b.config, "user_id", b.user, "group_principal_id", "okta_group://a"),
				"rancher2_principal":    with(b.config, "group_principal_id", "developers"),
				"not the display name":  with(b.config, "user_id", b.user, "role_template_id", "Cluster Owner"),
				"lower-case":            with(b.config, "user_id", b.user, "name", "Member"),
			} {
				acctest.Contains(t, binding.TryPlan(config).Diagnostics.Errors(), want)
			}
			acctest.Equal(t, "the plan for an unknown user", binding.Plan(with(b.config, "user_id", acctest.Unknown)).Action, acctest.Create)
			for _, id := range []string{"member", "local:", ":member", "local:p-abcde:member"} {
				acctest.Contains(t, binding.TryImport(id).Errors(), "the form is <")
			}
		})
		acctest.Equal(t, "the requests", len(requests), 0)
	})
}

func TestRefusedBindingSaysWhy(t *testing.T) {
	t.Parallel()
	forBothTargets(t, func(t *testing.T, b binder) {
		config := with(b.config, "user_id", b.user)
		b.provider.Create(b.typeName, config)
		target, missing := "cluster", "c-nones"
		if b.typeName == projectBindingType {
			target, missing = "project", "local:p-nones"
		}
		locked := b.provider.Create(templateType, values{"name": "Locked", "context": target, "locked": true})
		for want, refused := range map[string]values{
			"another binding already gives":      config,
			`there is no role template "nobody"`: with(config, "role_template_id", "nobody"),
			"there is no " + target:              with(config, target+"_id", missing),
			"Role is locked":                     with(config, "role_template_id", locked.ID()),
		} {
			binding := b.provider.Resource(b.typeName)
			acctest.Contains(t, binding.TryApply(with(refused, "name", "second")).Errors(), want)
			acctest.Equal(t, "the state", binding.State == nil, true)
		}
	})
}

func TestOlderRancherTakesASecondBinding(t *testing.T) {
	t.Parallel()
	forBothTargets(t, func(t *testing.T, b binder) {
		config := with(b.config, "user_id", b.user)
		first, second := b.provider.Create(b.typeName, config), b.provider.Create(b.typeName, with(config, "name", "second"))
		acctest.Equal(t, "two bindings", first.ID() != second.ID(), true)
	}, standin.Options{Version: "2.13"})
}

func TestBindingWhoseAnswerIsLostIsMadeOnce(t *testing.T) {
	t.Parallel()
	forBothTargets(t, func(t *testing.T, b binder) {
		b.Inject(standin.Fault{Match: acctest.On("POST", "bindings"), Status: 500, After: true, Times: 1})
		config := with(b.config, "user_id", b.user)
		requests := b.During(func() { b.provider.Create(b.typeName, config).Converged(config) })
		acctest.Equal(t, "the writes", writes(requests), 1)
	})
}

func TestOwnerWhoLostTheProjectKeepsItsBindings(t *testing.T) {
	t.Parallel()
	r, admin := start(t)
	project := admin.Create("rancher2_project", values{"cluster_id": "local", "name": "Team"}).ID()
	robot, account := r.NewUser("user")
	owner := admin.Create(projectBindingType, values{"name": "robot", "project_id": project, "role_template_id": "project-owner", "user_id": robot})
	r.Settle()
	asRobot := r.WithEnv("RANCHER_TOKEN_KEY", r.NewToken(account, "")).Provider()
	config := values{"name": "team", "project_id": project, "role_template_id": "read-only", "group_id": "team"}
	deleted, live := asRobot.Create(projectBindingType, with(config, "name", "deleted", "group_id", "other")), asRobot.Create(projectBindingType, config)

	r.Delete("projectRoleTemplateBinding/" + deleted.ID())
	deleted.Refresh()
	acctest.Equal(t, "a deleted binding is gone", deleted.State == nil, true)
	owner.Destroy()
	acctest.Contains(t, live.Refresh().Warnings(), "refuses to show")
	acctest.Equal(t, "a hidden binding is kept", live.State != nil, true)
}
