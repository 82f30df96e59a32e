package access_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// rule is a rule about a resource of the core group, and sent is the same on the wire.
func rule(resource string, verbs ...string) values {
	return values{"api_groups": []string{""}, "resources": []string{resource}, "verbs": verbs}
}

func sent(resource string, verbs ...string) values {
	return values{"apiGroups": []string{""}, "resources": []string{resource}, "verbs": verbs}
}

func forBothKinds(t *testing.T, test func(t *testing.T, typeName, kind string)) {
	t.Helper()
	for typeName, kind := range map[string]string{globalRoleType: "globalRole/", templateType: "roleTemplate/"} {
		t.Run(typeName, func(t *testing.T) {
			t.Parallel()
			test(t, typeName, kind)
		})
	}
}

func TestRulesReachRancherInOrder(t *testing.T) {
	t.Parallel()
	forBothKinds(t, func(t *testing.T, typeName, kind string) {
		r, p := start(t)
		role := p.Resource(typeName)
		health := values{"non_resource_urls": []string{"/healthz"}, "verbs": []string{"get"}}
		for _, step := range []struct{ rules, want []values }{
			{[]values{rule("pods", "list", "get"), rule("pods", "list", "get")}, []values{sent("pods", "list", "get"), sent("pods", "list", "get")}},
			{[]values{{}, rule("nodes", "get"), {}, rule("pods", "get")}, []values{sent("nodes", "get"), sent("pods", "get")}},
			{[]values{rule("pods", "GET", "approve", "setPolicy")}, []values{sent("pods", "get", "approve", "setPolicy")}},
			{[]values{health, rule("pods", "*")}, []values{{"nonResourceURLs": []string{"/healthz"}, "verbs": []string{"get"}}, sent("pods", "*")}},
			{[]values{{}}, []values{}},
		} {
			config := values{"name": "Role", "rules": step.rules}
			role.Apply(config)
			acctest.Equal(t, "the rules", stored(r, kind+role.ID())["rules"], step.want)
			role.Converged(config)
		}
	})
}

func TestRulesThatWereNeverAppliedStayWithAWarning(t *testing.T) {
	t.Parallel()
	forBothKinds(t, func(t *testing.T, typeName, kind string) {
		r, p := start(t)
		role := p.Create(typeName, values{"name": "Role", "rules": rule("pods", "get")}).Inherited()
		acctest.Contains(t, role.Apply(values{"name": "Renamed"}).Warnings(), "keeps rules", "rules {}")
		acctest.Equal(t, "the rules", stored(r, kind+role.ID())["rules"], []values{sent("pods", "get")})
	})
}

func TestRoleIsImportedAndFound(t *testing.T) {
	t.Parallel()
	forBothKinds(t, func(t *testing.T, typeName, _ string) {
		_, p := start(t)
		config := values{"name": "R&D 100% + more", "description": " spaced\n", "rules": []values{rule("pods", "get"), rule("nodes", "list")}}
		role := p.Create(typeName, config)
		role.Converged(config)
		p.Import(typeName, role.ID()+"\n").Converged(config)
		found := p.Data(typeName, values{"name": config["name"]})
		acctest.Equal(t, "the id", found["id"], role.ID())
		acctest.Equal(t, "the second rule", found.Objects("rules")[1]["resources"], []string{"nodes"})

		_, diags := p.TryData(typeName, values{"name": "Nobody"})
		acctest.Contains(t, diags.Errors(), "Nobody")
		twin := p.Create(typeName, config)
		_, diags = p.TryData(typeName, values{"name": config["name"]})
		acctest.Contains(t, diags.Errors(), role.ID(), twin.ID())
	})
}

func TestDescriptionCanBeEmptied(t *testing.T) {
	t.Parallel()
	forBothKinds(t, func(t *testing.T, typeName, kind string) {
		r, p := start(t)
		config := values{"name": "Role", "description": "first"}
		role := p.Create(typeName, config)
		r.Settle()
		r.Edit(kind+role.ID(), func(o map[string]any) { delete(o, "description") })
		role.Refresh()
		role.Apply(config)
		acctest.Equal(t, "the restored description", stored(r, kind+role.ID())["description"], "first")
		role.Apply(with(config, "description", ""))
		acctest.Equal(t, "the description", stored(r, kind+role.ID())["description"], "")
		role.Converged(with(config, "description", ""))

		// To the incumbent "" says nothing, so it must not empty what somebody else wrote.
		r.Edit(kind+role.ID(), func(o map[string]any) { o["description"] = "theirs" })
		role.Converged(with(config, "description", ""))
	})
}

func TestFailedRemovalIsPlannedAgain(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	role := p.Create(globalRoleType, values{"name": "Role", "description": "first", "labels": values{"team.rancher.io/owner": "a", "team": "a"}})
	cleared := values{"name": "Role", "description": "", "labels": values{"team": "a"}}
	r.Inject(standin.Fault{Match: acctest.On("PATCH", "globalroles"), Status: 422, Times: 1})
	acctest.Contains(t, role.TryApply(cleared).Errors(), "422")
	role.Refresh()
	acctest.Equal(t, "the next plan", role.Plan(cleared).Changed, []string{"description", "labels.team.rancher.io/owner"})
}

func TestBuiltInRoleIsOnlyForgotten(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	for _, tc := range []struct {
		typeName, id, key, changeable string
		config                        values
	}{
		{globalRoleType, "user-base", "globalRole/user-base", "new_user_default", values{"name": "User Base"}},
		{templateType, "nodes-view", "roleTemplate/nodes-view", "locked", values{"name": "View Nodes"}},
	} {
		role := p.Import(tc.typeName, tc.id)
		role.Converged(tc.config)
		changed := with(tc.config, tc.changeable, true)
		acctest.Equal(t, "the warnings", role.Apply(changed).Warnings(), "")
		role.Converged(changed)
		acctest.Contains(t, role.TryApply(with(changed, "name", "Mine")).Errors(), "built in, so Rancher ignored a change")
		role.Converged(changed)
		acctest.Equal(t, "the writes of the destroy", writes(r.During(func() { role.Destroy() })), 0)
		acctest.Equal(t, "the role", stored(r, tc.key)["name"], tc.config["name"])
	}
}

func TestInheritedRolesEmptiedInRancherAreRestored(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := values{"name": "Role", "inherited_cluster_roles": []string{"nodes-view"}}
	role := p.Create(globalRoleType, config)
	r.Edit("globalRole/"+role.ID(), func(o map[string]any) { delete(o, "inheritedClusterRoles") })
	role.Refresh()
	role.Apply(config)
	acctest.Equal(t, "the roles", stored(r, "globalRole/"+role.ID())["inheritedClusterRoles"], []string{"nodes-view"})
}

func TestInheritedNamespacedRules(t *testing.T) {
	t.Parallel()
	in := func(namespace string, rules ...values) values { return values{"namespace": namespace, "rules": rules} }
	config := func(blocks ...values) values { return values{"name": "Role", "inherited_namespaced_rules": blocks} }
	r, p := start(t)
	role := p.Resource(globalRoleType)
	for _, step := range []struct{ config, want values }{
		{
			config(in("a", rule("pods", "get"), rule("nodes", "get")), in("b", rule("pods", "list"))),
			values{"a": []values{sent("pods", "get"), sent("nodes", "get")}, "b": []values{sent("pods", "list")}},
		},
		{config(in("b", rule("secrets", "list"))), values{"b": []values{sent("secrets", "list")}}},
		{config(in("b")), values{"b": []values{}}},
		{values{"name": "Renamed"}, values{}},
	} {
		role.Apply(step.config)
		acctest.Equal(t, "the rules", stored(r, "globalRole/"+role.ID())["inheritedNamespacedRules"], step.want)
		role.Converged(step.config)
	}
	acctest.Contains(t, role.TryPlan(config(in("a", rule("pods", "get")), in("a", rule("nodes", "get")))).Diagnostics.Errors(), "Duplicate")
	acctest.Contains(t, role.TryPlan(config(in("", rule("pods", "get")))).Diagnostics.Errors(), "must not be empty")

	_, older := start(t, standin.Options{Version: "2.14"})
	acctest.Contains(t, older.Resource(globalRoleType).Apply(config(in("a", rule("pods", "get")))).Warnings(), "inherited_namespaced_rules", "Rancher 2.15 or later")
}

func TestDefaultRoleFollowsTheContext(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	role := p.Resource(templateType)
	for _, step := range []struct {
		context string
		on      bool
		want    []any
	}{
		{"Project", true, []any{"project", false, true}},
		{"Cluster", true, []any{"cluster", true, false}},
		{"cluster", false, []any{"cluster", false, false}},
	} {
		config := values{"name": "Role", "context": step.context, "default_role": step.on}
		role.Apply(config)
		o := stored(r, "roleTemplate/"+role.ID())
		acctest.Equal(t, "the context and the defaults", []any{o["context"], o["clusterCreatorDefault"], o["projectCreatorDefault"]}, step.want)
		role.Converged(config)
		acctest.Equal(t, "the data source's default_role", p.Data(templateType, values{"name": "Role", "context": step.context})["default_role"], step.on)
	}
	acctest.Contains(t, role.Validate(values{"name": "Role", "context": "project", "administrative": true}).Errors(), "cannot be administrative")
}

func TestExternalRulesAreSentOnlyWhileExternal(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	role := p.Resource(templateType)
	for _, external := range []bool{false, true, false} {
		config := values{"name": "Role", "external": external, "external_rules": rule("pods", "get")}
		warnings := role.Apply(config).Warnings()
		if rules := stored(r, "roleTemplate/"+role.ID())["externalRules"]; external {
			acctest.Equal(t, "the rules", rules, []values{sent("pods", "get")})
		} else {
			acctest.Equal(t, "the rules", rules, nil)
			acctest.Contains(t, warnings, "external_rules are not sent")
		}
		role.Converged(config)
	}
}

func TestTemplateIsDestroyedAfterItsHeir(t *testing.T) {
	t.Parallel()
	for heirType, argument := range map[string]string{templateType: "role_template_ids", globalRoleType: "inherited_cluster_roles"} {
		r, p := start(t)
		parent := p.Create(templateType, values{"name": "Parent"})
		heir := p.Create(heirType, values{"name": "Heir", argument: []string{parent.ID()}})
		parentID := parent.ID()
		key, attempts := "roleTemplate/"+parentID, 0
		// The heir is destroyed only once Rancher has refused the parent.
		refused := make(chan struct{})
		r.OnRequest(func(request acctest.Request) {
			if acctest.On("DELETE", parentID)(request) {
				if attempts++; attempts == 2 {
					close(refused)
				}
			}
		})
		done := make(chan acctest.Diagnostics)
		go func() { done <- parent.TryDestroy() }()
		select {
		case <-refused:
		case diags := <-done:
			t.Fatalf("the destroy did not wait for the heir: %s", diags.Errors())
		}
		heir.Destroy()
		acctest.Equal(t, "the errors", (<-done).Errors(), "")
		acctest.Equal(t, "gone when the destroy returns", r.Objects()[key] == nil, true)
	}
}

func TestWebhooksRefusalOfARoleIsShown(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	for _, tc := range []struct {
		typeName string
		config   values
		want     string
	}{
		{templateType, values{"rules": values{"resources": []string{"pods"}, "verbs": []string{"get"}}}, "at least one api group"},
		{globalRoleType, values{"rules": rule("pods")}, "verbs must contain at least one value"},
		{globalRoleType, values{"inherited_cluster_roles": []string{"read-only"}}, "non-cluster context"},
	} {
		role := p.Resource(tc.typeName)
		requests := r.During(func() {
			acctest.Contains(t, role.TryApply(with(tc.config, "name", "Role")).Errors(), "webhook", tc.want)
		})
		acctest.Equal(t, "the attempts", writes(requests), 1)
		acctest.Equal(t, "the state", role.State == nil, true)
	}

	first := p.Create(templateType, values{"name": "First"})
	second := p.Create(templateType, values{"name": "Second", "role_template_ids": []string{first.ID()}})
	cycle := values{"name": "First", "role_template_ids": []string{second.ID()}}
	acctest.Contains(t, first.TryApply(cycle).Errors(), "Circular Reference")
	acctest.Equal(t, "the next plan", first.Plan(cycle).Action, acctest.Update)
}

func TestARoleThatCannotBeDeletedNamesTheClustersThatAreAway(t *testing.T) {
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
		cluster := r.Downstream()
		role := r.Provider().Create("rancher2_role_template", values{"name": "role"})
		r.Edit("roleTemplate/"+role.ID(), func(o map[string]any) {
			o["finalizers"] = []any{"controller.cattle.io/mgmt-auth-roletemplate-lifecycle"}
		})
		r.KillCluster(cluster)
		acctest.Contains(t, role.TryDestroy().Errors(), "have not finished removing it", "these are not connected", cluster)
	})
}
