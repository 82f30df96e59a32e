package access_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func TestUnknownVerbEarnsTheNearestKnownOne(t *testing.T) {
	t.Parallel()
	_, p := start(t)
	for _, c := range []struct {
		typeName string
		config   func(rule values) values
	}{
		{templateType, func(rule values) values { return values{"rules": rule} }},
		{templateType, func(rule values) values { return values{"external": true, "external_rules": rule} }},
		{globalRoleType, func(rule values) values { return values{"rules": rule} }},
		{globalRoleType, func(rule values) values {
			return values{"inherited_namespaced_rules": values{"namespace": "a", "rules": rule}}
		}},
	} {
		validate := func(verbs ...any) acctest.Diagnostics {
			return p.Resource(c.typeName).Validate(with(c.config(values{"verbs": verbs}), "name", "Role"))
		}
		for typo, want := range map[string]string{"gte": "get", "lsit": "list", "Wacth": "watch", "delet": "delete"} {
			diags := validate("get", typo)
			acctest.Equal(t, "the errors", diags.Errors(), "")
			acctest.Contains(t, diags.Warnings(), `"`+typo+`"`, `Did you mean "`+want+`"?`)
		}
		acctest.Equal(t, "the warnings for known verbs", validate("*", "GET ", "approve", acctest.Unknown).Warnings(), "")
	}
}

func TestTwoStatesEachChangeTheRulesOfTheirOwnNamespace(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := func(a, b string) values {
		rules := func(namespace, verb string) values {
			return values{"namespace": namespace, "rules": values{"api_groups": []string{""}, "resources": []string{"pods"}, "verbs": []string{verb}}}
		}
		return values{"name": "Role", "inherited_namespaced_rules": []values{rules("a", a), rules("b", b)}}
	}
	first := p.Create(globalRoleType, config("get", "get"))
	second := p.Load(globalRoleType, 0, first.State)
	first.Apply(config("list", "get"))
	second.Apply(config("get", "watch"))
	held := stored(r, "globalRole/"+first.ID()).Object("inheritedNamespacedRules")
	acctest.Equal(t, "the verbs", []string{held.String("a.0.verbs.0"), held.String("b.0.verbs.0")}, []string{"list", "watch"})
}
