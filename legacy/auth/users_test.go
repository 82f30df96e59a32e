package auth_test

import (
	"maps"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"terraform-provider-rancher2/shared/access"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

const (
	cleanup     = "management.cattle.io/auth-provider-cleanup"
	deleteUsers = "delete_users_on_disable"
)

// onAVirtualClock gives a test a Rancher whose controllers take lag for each step.
func onAVirtualClock(t *testing.T, options standin.Options, test func(*testing.T, *acctest.Rancher)) {
	t.Helper()
	now := time.Now()
	acctest.KeyPair()
	options.InMemory = true
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(now))
		test(t, acctest.StandIn(t, options))
	})
}

// member is somebody who has logged in through a provider, with a role, a token of each API, and one that an admin has disabled.
type member struct {
	*acctest.Rancher
	keys []string
}

func newMember(r *acctest.Rancher, provider string) member {
	m := member{Rancher: r}
	put := func(kind, id string, o map[string]any) {
		r.Put(kind, id, o)
		m.keys = append(m.keys, kind+"/"+id)
	}
	put("user", "u-alice", map[string]any{"principalIds": []any{provider + "_user://alice", "local://u-alice"}})
	put("globalRoleBinding", "grb-alice", map[string]any{"globalRoleId": "admin", "userId": "u-alice"})
	put("globalRoleBinding", "grb-team", map[string]any{"globalRoleId": "user", "groupPrincipalId": provider + "_group://team"})
	for _, id := range []string{"token-alice", "ext/token-alice", "token-leaked"} {
		put("token", id, map[string]any{
			"token": "secret", "userId": "u-alice", "authProvider": provider, "isDerived": true, "enabled": id != "token-leaked",
			"labels": map[string]any{}, "userPrincipal": map[string]any{},
		})
	}
	return m
}

func (m member) kept() []string {
	m.Settle()
	objects := m.Objects()
	return slices.DeleteFunc(slices.Clone(m.keys), func(key string) bool { return objects[key] == nil })
}

func (m member) workingTokens(t *testing.T) []string {
	t.Helper()
	m.Settle()
	return slices.DeleteFunc([]string{"token-alice", "ext/token-alice", "token-leaked"}, func(id string) bool {
		_, err := identity.CurrentUser(t.Context(), m.Admin().As(id+":secret", "the test"))
		return err != nil
	})
}

// waysOff each turn off the provider of a resource, which stands for its state afterwards.
func waysOff() map[string]func(provider *acctest.Resource, config values) {
	return map[string]func(*acctest.Resource, values){
		"enabled = false": func(provider *acctest.Resource, config values) { provider.Apply(with(config, "enabled", false)) },
		"destroy":         func(provider *acctest.Resource, _ values) { provider.Destroy() },
		"created disabled": func(provider *acctest.Resource, config values) {
			*provider = *provider.Provider.Create(provider.Type, with(config, "enabled", false))
		},
		"off, then destroy": func(provider *acctest.Resource, config values) {
			provider.Apply(with(config, "enabled", false))
			provider.Destroy()
		},
	}
}

func TestUsersOutliveAProviderThatIsOffAndGetTheirAccessBack(t *testing.T) {
	t.Parallel()
	forEachKind(t, func(t *testing.T, typeName string, k kind) {
		onAVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
			provider := r.Provider().Create(typeName, k.config)
			alice := newMember(r, k.id)
			for way, turnOff := range waysOff() {
				// As the incumbent and the dashboard leave it.
				r.Edit("authConfig/"+k.id, func(o map[string]any) { wire.Object(o).Object("annotations")[cleanup] = "unlocked" })
				turnOff(provider, k.config)
				acctest.Equal(t, way+": what is kept", alice.kept(), alice.keys)
				acctest.Equal(t, way+": the tokens that work", alice.workingTokens(t), []string{})
				acctest.Equal(t, way+": the switch", stored(r, k.id)["enabled"], false)

				provider.Apply(k.config)
				provider.Converged(k.config)
				acctest.Equal(t, way+": the tokens that work again", alice.workingTokens(t), []string{"token-alice", "ext/token-alice"})
			}
		})
	})
}

func TestOnlyTheArgumentHasUsersDeleted(t *testing.T) {
	t.Parallel()
	for _, suffix := range []string{"okta", "openldap"} {
		for way, turnOff := range waysOff() {
			onAVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
				provider, asked := r.Provider().Create(prefix+suffix, configOf(suffix)), configOf(suffix, deleteUsers, true)
				alice := newMember(r, suffix)
				provider.Apply(asked)
				acctest.Equal(t, way+": what is kept while it is on", alice.kept(), alice.keys)
				turnOff(provider, asked)
				acctest.Equal(t, way+": what is kept", alice.kept(), []string{})
				provider.Apply(asked)
				provider.Converged(asked)

				// Taking the argument out counts in the same apply.
				alice = newMember(r, suffix)
				provider.Apply(configOf(suffix, "enabled", false))
				// Putting it in deletes nothing by itself.
				provider.Apply(with(asked, "enabled", false))
				acctest.Equal(t, way+": what is kept without it", alice.kept(), alice.keys)
			})
		}
	}
}

func TestASlowControllerCannotUndoTheLock(t *testing.T) {
	t.Parallel()
	for _, lag := range []time.Duration{time.Millisecond, 900 * time.Millisecond, 20 * time.Second} {
		for way, turnOff := range waysOff() {
			for _, elsewhere := range []bool{false, true} {
				onAVirtualClock(t, standin.Options{Lag: lag}, func(t *testing.T, r *acctest.Rancher) {
					provider := r.Provider().Create(prefix+"github", configOf("github"))
					if elsewhere {
						// Just turned on in the dashboard: the controller is about to unlock it.
						r.Settle()
						r.Edit("authConfig/github", func(o map[string]any) { wire.Object(o).Object("annotations")[cleanup] = "rancher-locked" })
					}
					alice := newMember(r, "github")
					turnOff(provider, configOf("github"))
					acctest.Equal(t, way+": what is kept", alice.kept(), alice.keys)
					acctest.Equal(t, way+": the lock", stored(r, "github").StringMap("annotations")[cleanup], "user-locked")
				})
			}
		}
	}
}

func TestAProviderStaysOnWhenTheLockIsRefused(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	provider := p.Create(prefix+"github", configOf("github"))
	r.Edit("authConfig/github", func(o map[string]any) { wire.Object(o).Object("annotations")[cleanup] = "unlocked" })
	r.Inject(standin.Fault{Match: acctest.On("PUT", "/apis/"), Status: 403})
	acctest.Contains(t, provider.TryDestroy().Errors(), "403")
	acctest.Equal(t, "the switch", stored(r, "github")["enabled"], true)
}

func TestAManagerOfAuthenticationKeepsTheUsersToo(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	id, account := r.NewUser("authn-manage")
	_, err := access.ClusterRoleBindings(r.Admin()).Create(t.Context(), values{"clusterId": "local", "userId": id, "roleTemplateId": "cluster-member"})
	acctest.Must(t, err)
	r.Settle()
	provider := r.WithEnv("RANCHER_TOKEN_KEY", r.NewToken(account, "")).Provider().Create(prefix+"openldap", configOf("openldap"))
	alice := newMember(r, "openldap")
	acctest.Contains(t, provider.Destroy().Warnings(), "Only an admin")
	acctest.Equal(t, "what is kept", alice.kept(), alice.keys)
}

func TestTheProviderOfOurOwnTokenIsNotTurnedOff(t *testing.T) {
	t.Parallel()
	for _, token := range []string{"token-alice:secret", "ext/token-alice:secret"} {
		r, p := start(t)
		provider := p.Create(prefix+"okta", configOf("okta"))
		newMember(r, "okta")
		provider.Provider = r.WithEnv("RANCHER_TOKEN_KEY", token).Provider()
		off := configOf("okta", "enabled", false)
		for _, diags := range []acctest.Diagnostics{
			provider.TryPlan(off).Diagnostics, provider.TryPlan(nil).Diagnostics, provider.Provider.Resource(prefix + "okta").TryApply(off),
		} {
			acctest.Contains(t, diags.Errors(), `issued through the authentication provider "okta"`, "local admin")
		}
		acctest.Equal(t, "the switch", stored(r, "okta")["enabled"], true)
		provider.Apply(configOf("okta", "uid_field", "mail"))
	}
}

func TestEarlierStatesAndConfiguredLocksPlanNothing(t *testing.T) {
	t.Parallel()
	_, p := start(t)
	state := p.Create(prefix+"github", configOf("github")).State.Clone()
	delete(state, deleteUsers)
	for _, config := range []values{
		configOf("github"), configOf("github", deleteUsers, false),
		configOf("github", "annotations", values{cleanup: "unlocked"}), configOf("github", "annotations", values{cleanup: "user-locked"}),
	} {
		old := p.Load(prefix+"github", 0, state)
		acctest.Equal(t, "the changes with no refresh", old.Plan(config).Changed, []string(nil))
		old.Converged(config)
	}
	acctest.Equal(t, "the annotations in the state", slices.Collect(maps.Keys(state.StringMap("annotations"))), []string{cleanup})
}
