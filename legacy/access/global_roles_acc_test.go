package access_test

import (
	"context"
	"net/url"
	"slices"
	"testing"

	"terraform-provider-rancher2/shared/access"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/test/kit/acctest"
)

func TestAccAGlobalRoleForSomebodyWhoHasNeverLoggedIn(t *testing.T) {
	t.Parallel()
	r := acctest.Any(t)
	for _, name := range []any{nil, acctest.Name("outsider")} {
		principal := "openldap_user://uid=" + acctest.Name("outsider") + ",dc=example,dc=com"
		config := values{"name": name, "global_role_id": "user-base", "user_principal_id": principal, "labels": values{"team": "shop"}}
		binding := r.Provider().Resource("rancher2_global_role_binding").DestroyAfterTest()
		acctest.Contains(t, binding.TryApply(acctest.With(config, "global_role_id", "user-bse")).Errors(), `there is no global role "user-bse"`)
		binding.Apply(config)
		id := binding.State.String("user_id")
		t.Cleanup(func() { acctest.Must(t, identity.Users(r.Admin()).Delete(context.WithoutCancel(t.Context()), id)) })
		binding.Converged(config)
		user, err := identity.Users(r.Admin()).Get(t.Context(), id)
		acctest.Must(t, err)
		acctest.Equal(t, "the first principal of the user that Rancher made", user.Get("principalIds.0"), principal)
		binding.Destroy()
		left, err := access.GlobalRoleBindings(r.Admin()).List(t.Context(), url.Values{"globalRoleId": {"user-base"}, "userPrincipalId": {principal}})
		acctest.Must(t, err)
		acctest.Equal(t, "the bindings that are left", left, nil)
	}
}

func TestAccRemovingInheritedNamespacedRulesWarnsOfNothing(t *testing.T) {
	t.Parallel()
	bare := values{"name": acctest.Name("role")}
	rules := values{"namespace": "apps", "rules": values{"api_groups": []string{""}, "resources": []string{"configmaps"}, "verbs": []string{"get"}}}
	role := acctest.Any(t).Provider().Create("rancher2_global_role", acctest.With(bare, "inherited_namespaced_rules", rules)).DestroyAfterTest()
	acctest.Equal(t, "the warnings", role.Apply(bare).Warnings(), "")
	role.Converged(bare)
}

func TestAccQueryLeavesOutTheGlobalRoleOfASystemAccount(t *testing.T) {
	t.Parallel()
	r := acctest.Any(t)
	// Rancher derives this id from "system://local", the account of its own cluster.
	const account = "u-b4qkhsnliz"
	if r.Server != nil {
		r.Put("globalRoleBinding", "grb-6qmf6", values{"name": "grb-6qmf6", "globalRoleId": "user", "userId": account, "userPrincipalId": "local://" + account})
	}
	for _, all := range []bool{false, true} {
		listed, _ := r.Provider().TryList("rancher2_global_role_binding", values{"include_builtin": all}, 1000)
		acctest.Equal(t, "whether it is listed", slices.ContainsFunc(listed, func(l acctest.Listed) bool { return l.State["user_id"] == account }), all)
	}
}
