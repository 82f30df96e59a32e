package access_test

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
	"terraform-provider-rancher2/test/kit/standin"
)

// team is a cluster or a project, and the users ann, bob and eve.
type team struct {
	*acctest.Rancher
	target, id string
}

func onBothTargets(t *testing.T, test func(t *testing.T, team team)) {
	t.Helper()
	t.Parallel()
	for _, target := range []string{"cluster", "project"} {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			r := acctest.StandIn(t, standin.Options{Lag: -1, RightsLag: -1})
			for _, id := range []string{"u-ann", "u-bob", "u-eve"} {
				r.Put("user", id, values{"username": id, "principalIds": []any{"local://" + id}})
			}
			test(t, team{r, target, map[string]string{"cluster": "local", "project": samples.DefaultProject(t, r)}[target]})
		})
	}
}

func (m team) resource(r *acctest.Rancher) *acctest.Resource {
	return r.Provider().Resource("rancher2_" + m.target + "_members")
}

func (m team) owners(users ...string) values {
	return values{m.target + "_id": m.id, "role": values{"role_template_id": m.target + "-owner", "user_ids": users}}
}

// byHand binds a role in a resource of its own.
func (m team) byHand(user, role string) {
	m.Provider().Create("rancher2_"+m.target+"_role_template_binding",
		values{"name": user + "-" + role, m.target + "_id": m.id, "role_template_id": m.target + "-" + role, "user_id": user})
}

// bound returns the users other than the first admin that have a binding, once for each.
func (m team) bound() []string {
	m.Settle()
	users := []string{}
	for key, binding := range m.Objects() {
		if user := values(binding).String("userId"); strings.HasPrefix(key, m.target+"RoleTemplateBinding/") && binding[m.target+"Id"] == m.id && strings.HasPrefix(user, "u-") {
			users = append(users, user)
		}
	}
	slices.Sort(users)
	return users
}

func TestOnlyMembersThatAPlanShowedAreRemoved(t *testing.T) {
	onBothTargets(t, func(t *testing.T, m team) {
		m.byHand("u-bob", "owner")
		members, config := m.resource(m.Rancher), m.owners("u-ann")
		acctest.Contains(t, members.Apply(config).Warnings(), "has other members", "u-bob as "+m.target+"-owner")
		acctest.Equal(t, "the members after the create", m.bound(), []string{"u-ann", "u-bob"})

		members.Refresh()
		acctest.Equal(t, "the owners that a refresh finds", members.State.Get("role.0.user_ids"), []string{"u-ann", "u-bob"})
		m.byHand("u-eve", "member")
		members.Apply(config)
		acctest.Equal(t, "the members, with one who came after the refresh", m.bound(), []string{"u-ann", "u-eve"})
		members.Destroy()
		acctest.Equal(t, "the members after the destroy", m.bound(), []string{"u-eve"})
	})
}

func TestMembersLeaveRanchersOwnBindings(t *testing.T) {
	onBothTargets(t, func(t *testing.T, m team) {
		m.Put(m.target+"RoleTemplateBinding", "local:system", values{
			"name": "system", m.target + "Id": m.id, "roleTemplateId": m.target + "-owner", "userId": "u-system", "userPrincipalId": "system://local",
		})
		members, config := m.resource(m.Rancher), values{m.target + "_id": m.id}
		acctest.Equal(t, "the warnings", members.Apply(config).Warnings(), "")
		members.Converged(config)
		acctest.Contains(t, strings.Join(members.State.Strings("kept_bindings"), " "), "local:system")
		members.Destroy()
		acctest.Equal(t, "the members", m.bound(), []string{"u-system"})
	})
}

func TestMembersDoNotLockTheCallerOut(t *testing.T) {
	onBothTargets(t, func(t *testing.T, m team) {
		me, account := m.NewUser("user")
		m.byHand(me, "owner")
		members := m.resource(m.WithEnv("RANCHER_TOKEN_KEY", m.NewToken(account, "")))
		members.Apply(m.owners("u-ann"))
		members.Converged(m.owners("u-ann"))

		members.Apply(m.owners("u-ann", me))
		acctest.Contains(t, members.TryApply(m.owners("u-ann")).Errors(), "would lose the right to manage the members", me)
		acctest.Contains(t, members.Destroy().Warnings(), "own access is kept")
		acctest.Equal(t, "the members after the destroy", m.bound(), []string{me})
	})
}

func TestACallerWithOtherRightsMayLeave(t *testing.T) {
	onBothTargets(t, func(t *testing.T, m team) {
		roles := map[string]string{"cluster": "admin", "project": "user"}
		me, account := m.NewUser(roles[m.target])
		if m.target == "project" {
			team{m.Rancher, "cluster", "local"}.byHand(me, "owner")
		}
		members := m.resource(m.WithEnv("RANCHER_TOKEN_KEY", m.NewToken(account, "")))
		members.Apply(m.owners(me))
		members.Apply(m.owners("u-ann"))
		acctest.Equal(t, "the members", m.bound(), []string{"u-ann"})
	})
}

func TestReplacingMembersAfterAFailedCreateRemovesNobodyElse(t *testing.T) {
	onBothTargets(t, func(t *testing.T, m team) {
		m.byHand("u-bob", "owner")
		members := m.resource(m.Rancher)
		m.Inject(standin.Fault{Match: acctest.On("POST", "roleTemplateBindings"), Status: 422, Times: 1})
		acctest.Contains(t, members.TryApply(m.owners("u-ann")).Errors(), "adding u-ann")
		members.Refresh()
		members.Apply(m.owners("u-ann"))
		acctest.Equal(t, "the members", m.bound(), []string{"u-ann", "u-bob"})
	})
}

func TestDestroyingMembersAfterAFailedCreateRemovesThoseThatItAdded(t *testing.T) {
	onBothTargets(t, func(t *testing.T, m team) {
		m.byHand("u-bob", "owner")
		members := m.resource(m.Rancher)
		m.Inject(standin.Fault{Status: 422, Match: func(request acctest.Request) bool { return strings.Contains(string(request.Body), "u-eve") }})
		acctest.Contains(t, members.TryApply(m.owners("u-ann", "u-bob", "u-eve")).Errors(), "adding u-eve")
		members.Refresh()
		members.Destroy()
		acctest.Equal(t, "the members", m.bound(), []string{"u-bob"})
	})
}

func TestMembersDoNotLockOutACallerWhoseRightsAreAGroups(t *testing.T) {
	onBothTargets(t, func(t *testing.T, m team) {
		me, account := m.NewUser("user")
		m.PutAt("local/management.cattle.io.userattribute/"+me, values{"metadata": values{}, "GroupPrincipals": values{"github": values{"Items": []any{
			values{"metadata": values{"name": "github_team://1"}}, values{"metadata": values{"name": "github_team://2"}},
		}}}}.Clone())
		owners := func(list, group string) values { return acctest.With(m.owners("u-ann"), "role."+list, []string{group}) }
		members := m.resource(m.Rancher)
		members.Apply(owners("group_principal_ids", "github_team://1"))
		members.Provider = m.WithEnv("RANCHER_TOKEN_KEY", m.NewToken(account, "")).Provider()
		for _, mine := range []values{owners("group_principal_ids", "github_team://2"), owners("group_ids", "system:authenticated")} {
			acctest.Contains(t, members.TryApply(owners("group_principal_ids", "github_team://3")).Errors(), "would lose the right to manage the members")
			members.Apply(mine)
			members.Converged(mine)
		}
		acctest.Contains(t, members.Destroy().Warnings(), "own access is kept", "system:authenticated")
		acctest.Equal(t, "the users after the destroy", m.bound(), []string{})
	})
}

func TestAMemberWhoMovesToAnotherListStays(t *testing.T) {
	onBothTargets(t, func(t *testing.T, m team) {
		members := m.resource(m.Rancher)
		for _, list := range []string{"role.group_ids", "role.group_principal_ids"} {
			config := acctest.With(m.owners("u-ann"), list, []string{"github_team://1"})
			members.Apply(config)
			members.Converged(config)
			acctest.Equal(t, list, members.State.Strings(strings.Replace(list, ".", ".0.", 1)), []string{"github_team://1"})
		}
	})
}

func TestNobodyIsRemovedWhileANewMemberIsRefused(t *testing.T) {
	onBothTargets(t, func(t *testing.T, m team) {
		members := m.resource(m.Rancher)
		members.Apply(m.owners("u-ann"))
		m.Inject(standin.Fault{Match: acctest.On("POST", "roleTemplateBindings"), Status: 409})
		members.Provider = m.Provider(values{"timeout": "1s"})
		acctest.Contains(t, members.TryApply(m.owners("u-bob")).Errors(), "adding u-bob")
		acctest.Equal(t, "the members", m.bound(), []string{"u-ann"})
	})
}
