package identity_test

import (
	"fmt"
	"maps"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

const tokenType = "rancher2_service_account_token"

// robot is a user with no role that this Rancher can do without, and a provider with no credential.
type robot struct {
	*acctest.Rancher
	id       string
	account  identity.Account
	provider *acctest.Provider
}

func newRobot(t *testing.T, options ...standin.Options) robot {
	t.Helper()
	r := acctest.StandIn(t, options...)
	id, account := r.NewUser()
	if len(options) > 0 && options[0].Version >= standin.ExtLogin {
		r.Provider().Create("rancher2_global_role_binding", acctest.Values{"global_role_id": "user-base", "user_id": id})
		r.Provider().Create("rancher2_cluster_role_template_binding", acctest.Values{"name": "robot", "cluster_id": "local", "role_template_id": "cluster-member", "user_id": id})
		r.Settle()
	}
	return robot{r, id, account, r.WithEnv("RANCHER_TOKEN_KEY", "").Provider()}
}

func (r robot) config(more acctest.Values) acctest.Values {
	config := acctest.Values{"username": r.account.Username, "password": r.account.Password}
	maps.Copy(config, more)
	return config
}

func (r robot) change(t *testing.T, field string, value any) {
	t.Helper()
	_, err := identity.Users(r.Admin()).Update(t.Context(), r.id, func(user wire.Object) error {
		user[field] = value
		return nil
	})
	acctest.Must(t, err)
}

func eachVersion(t *testing.T, test func(t *testing.T, version string)) {
	t.Helper()
	for _, version := range standin.Versions() {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			test(t, version)
		})
	}
}

func eachScope(t *testing.T, test func(t *testing.T, r robot, config acctest.Values)) {
	t.Helper()
	eachVersion(t, func(t *testing.T, version string) {
		for name, scope := range map[string]any{"unscoped": nil, "scoped": "local"} {
			if scope != nil && version == standin.ExtOnly {
				// That API limits no token, so the provider refuses to ask it for one.
				continue
			}
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				r := newRobot(t, standin.Options{Version: version})
				test(t, r, r.config(acctest.Values{"cluster_id": scope, "ttl": 3600, "description": "ci"}))
			})
		}
	})
}

func TestLifeCycle(t *testing.T) {
	t.Parallel()
	eachScope(t, func(t *testing.T, r robot, config acctest.Values) {
		token := r.provider.Create(tokenType, config)
		s := token.State
		acctest.Equal(t, "the tokens and sessions", r.Tokens(r.id), []string{token.ID()})
		acctest.Equal(t, "the attributes", []any{s["token"], s["name"], s["user_id"], s["enabled"], s["expired"], s["temp_token"], s["temp_token_id"]},
			[]any{s.String("access_key") + ":" + s.String("secret_key"), token.ID(), r.id, true, false, "", ""})
		expiry, err := time.Parse(time.RFC3339, s.String("expires_at"))
		if err != nil || time.Until(expiry).Round(10*time.Minute) != time.Hour {
			t.Errorf("expires_at is %v", s["expires_at"])
		}

		requests := r.During(func() { token.Converged(config) })
		if len(requests) != 1 || requests[0].TokenID != token.ID() {
			t.Errorf("a refresh should be one request as the token: %+v", requests)
		}
		acctest.Equal(t, "the warnings", token.Destroy().Warnings(), "")
		acctest.Equal(t, "the tokens and sessions", r.Tokens(r.id), []string{})
	})
}

func TestADeadTokenIsReplacedOnlyWithRenew(t *testing.T) {
	t.Parallel()
	for cause, kill := range map[string]func(robot, string){
		"expired":  func(r robot, _ string) { r.Advance(2 * time.Hour) },
		"disabled": func(r robot, id string) { r.Edit("token/"+id, func(token map[string]any) { token["enabled"] = false }) },
		"revoked":  func(r robot, id string) { r.Delete("token/" + id) },
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			eachScope(t, func(t *testing.T, r robot, config acctest.Values) {
				config["renew"] = false
				token := r.provider.Create(tokenType, config)
				first := token.ID()
				kill(r, first)
				token.Converged(config)
				acctest.Equal(t, "expired and enabled", []any{token.State["expired"], token.State["enabled"]}, []bool{cause == "expired", cause == "expired"})

				// An admin's provider learns the same with no login.
				token.Provider = r.Provider()
				acctest.Equal(t, "the logins", acctest.Count(r.During(func() { token.Converged(config) }), acctest.On("POST", "login")), 0)

				token.Provider, config["renew"] = r.provider, true
				token.Apply(config)
				token.Converged(config)
				if token.ID() == first {
					t.Error("the token was not replaced")
				}
				acctest.Equal(t, "the tokens and sessions", r.Tokens(r.id), []string{token.ID()})
			})
		})
	}
}

func TestA401AloneProvesNothing(t *testing.T) {
	t.Parallel()
	eachScope(t, func(t *testing.T, r robot, config acctest.Values) {
		token := r.provider.Create(tokenType, config)
		r.change(t, "enabled", false)
		for _, token.Provider = range []*acctest.Provider{r.provider, r.Provider()} {
			acctest.Contains(t, token.Refresh().Warnings(), "the user is disabled", "kept in the state")
			acctest.Equal(t, "the action", token.Plan(config).Action, acctest.NoOp)
		}
		acctest.Contains(t, token.Refresh().Warnings(), "exists, but Rancher refuses it", "enable the user")
		r.change(t, "enabled", true)
		acctest.Equal(t, "the warnings", token.Refresh().Warnings(), "")

		acctest.Must(t, identity.Users(r.Admin()).Delete(t.Context(), r.id))
		r.Settle()
		withAdmin := *token
		if withAdmin.Refresh(); withAdmin.State != nil {
			t.Error("an admin's credential should settle that the token is gone")
		}
		token.Provider = r.provider
		acctest.Contains(t, token.Refresh().Warnings(), "cause is unknown")
		acctest.Contains(t, token.Destroy().Warnings(), "could not be revoked")
	})
}

func TestAChangedPasswordKeepsTheToken(t *testing.T) {
	t.Parallel()
	eachScope(t, func(t *testing.T, r robot, config acctest.Values) {
		token := r.provider.Create(tokenType, config)
		const awkward = " \"q\" \\ %s &=?# <é> ${x} \t"
		r.change(t, "password", awkward)
		token.Converged(config)
		config["password"] = awkward
		acctest.Equal(t, "the changes", token.Plan(config).Changed, []string{"password"})
		token.Apply(config)
		r.provider.Create(tokenType, config).Destroy()
		token.Destroy()
		acctest.Equal(t, "the tokens and sessions", r.Tokens(r.id), []string{})
	})
}

func TestWhatReplacesTheToken(t *testing.T) {
	t.Parallel()
	r := newRobot(t)
	token := r.provider.Create(tokenType, r.config(acctest.Values{"ttl": 3600}))
	for _, c := range []struct {
		change acctest.Values
		want   acctest.Action
	}{
		{acctest.Values{"ttl": 7200}, acctest.Replace}, {acctest.Values{"ttl": 0}, acctest.Replace},
		{acctest.Values{"username": "other"}, acctest.Replace}, {acctest.Values{"description": "new"}, acctest.Replace},
		{acctest.Values{"cluster_id": acctest.Unknown}, acctest.Replace}, {acctest.Values{"rotate_before": acctest.Unknown}, acctest.Replace},
		{acctest.Values{"rotation_triggers": map[string]string{"year": "2027"}}, acctest.Replace},
		{acctest.Values{"description": "", "rotation_triggers": map[string]string{}}, acctest.Update},
		{acctest.Values{"renew": false, "rotate_before": "10m", "password": acctest.Unknown}, acctest.Update},
	} {
		acctest.Equal(t, fmt.Sprint("the action for ", c.change), token.Plan(r.config(c.change)).Action, c.want)
	}
}

func TestACappedTTLWarnsOnceAndIsNoDrift(t *testing.T) {
	t.Parallel()
	r := newRobot(t)
	for ttl, warns := range map[any]bool{nil: false, 0: false, 31536000: true} {
		config, token := r.config(acctest.Values{"ttl": ttl}), r.provider.Resource(tokenType)
		acctest.Equal(t, "whether it warns", strings.Contains(token.Apply(config).Warnings(), "allows 7776000"), warns)
		token.Converged(config)
	}
}

func TestRotateBefore(t *testing.T) {
	t.Parallel()
	eachScope(t, func(t *testing.T, r robot, config acctest.Values) {
		config["rotate_before"] = "20m"
		token := r.provider.Create(tokenType, config)
		r.Advance(30 * time.Minute)
		token.Converged(config)
		r.Advance(15 * time.Minute)
		// The provider sees the new time, as at the apply of a saved plan.
		r.provider.Create(tokenType, config).Destroy()
		acctest.Equal(t, "the action without a refresh", token.Plan(config).Action, acctest.NoOp)
		token.Refresh()
		acctest.Equal(t, "the action", token.Plan(config).Action, acctest.Replace)
		token.Apply(config)
		token.Converged(config)
	})
}

func TestRotateBeforeMustBeShorterThanTheRealLifetime(t *testing.T) {
	t.Parallel()
	r := newRobot(t)
	token := r.provider.Resource(tokenType)
	acctest.Contains(t, token.Validate(r.config(acctest.Values{"ttl": 3600, "rotate_before": "1h"})).Errors(), "shorter than the token's lifetime")
	acctest.Contains(t, token.Validate(r.config(acctest.Values{"rotate_before": "7d"})).Errors(), `write "168h"`)

	beyondTheCap := r.config(acctest.Values{"ttl": 31536000, "rotate_before": "2400h"})
	acctest.Contains(t, token.TryApply(beyondTheCap).Errors(), "lifetime (2160h0m0s)")
	acctest.Equal(t, "the tokens and sessions", r.Tokens(r.id), []string{})
	token.Apply(r.config(acctest.Values{"ttl": 31536000}))
	acctest.Contains(t, token.TryPlan(beyondTheCap).Diagnostics.Errors(), "lifetime (2160h0m0s)")

	// As after a move, nothing but the state tells the lifetime of a scoped token.
	unread := r.provider.Load(tokenType, 0, r.provider.Create(tokenType, r.config(acctest.Values{"cluster_id": "local"})).State)
	unread.Refresh()
	acctest.Contains(t, unread.TryPlan(r.config(acctest.Values{"cluster_id": "local", "rotate_before": "2400h"})).Diagnostics.Errors(), "lifetime (2160h0m0s)")
}

func TestTokensCreatedTogetherShareALogin(t *testing.T) {
	t.Parallel()
	r := newRobot(t, standin.Options{Latency: 200 * time.Millisecond})
	var group sync.WaitGroup
	for i := range 5 {
		group.Go(func() {
			diags := r.provider.Resource(tokenType).TryApply(r.config(acctest.Values{"description": fmt.Sprint("token ", i)}))
			acctest.Equal(t, "the errors", diags.Errors(), "")
		})
	}
	group.Wait()
	acctest.Equal(t, "the logins", acctest.Count(r.Requests(), acctest.On("POST", "login")), 1)
	acctest.Equal(t, "the number of tokens and sessions", len(r.Tokens(r.id)), 5)
}

func TestAFailedLogoutIsFinishedByTheNextRun(t *testing.T) {
	t.Parallel()
	r := newRobot(t)
	lift := r.Inject(standin.Fault{Match: acctest.On("POST", "logout"), Status: 403, Body: "<html>blocked</html>"})
	token := r.provider.Resource(tokenType)
	acctest.Contains(t, token.Apply(r.config(nil)).Warnings(), "still open")
	acctest.Contains(t, strings.Join(r.Tokens(r.id), " "), identity.TokenID(token.State.String("temp_token")), token.State.String("temp_token_id"))
	acctest.Equal(t, "the number of tokens and sessions", len(r.Tokens(r.id)), 2)
	lift()
	token.Converged(r.config(nil))
	acctest.Equal(t, "the session", token.State.String("temp_token")+token.State.String("temp_token_id"), "")
	acctest.Equal(t, "the tokens and sessions", r.Tokens(r.id), []string{token.ID()})
}

func TestLoginOnTheOldestRancherAndItsErrors(t *testing.T) {
	t.Parallel()
	r := newRobot(t, standin.Options{Version: "2.12"})
	r.provider.Create(tokenType, r.config(nil)).Destroy()
	errors := r.provider.Resource(tokenType).TryApply(r.config(acctest.Values{"password": "hunter2-wrong"})).Errors()
	if acctest.Contains(t, errors, "the password is wrong", r.account.Username); strings.Contains(errors, "hunter2") {
		t.Errorf("the password is shown: %s", errors)
	}
}

func TestImportKeepsTheToken(t *testing.T) {
	t.Parallel()
	eachScope(t, func(t *testing.T, r robot, config acctest.Values) {
		config["ttl"], config["rotation_triggers"] = 31536000, map[string]string{"year": "2027"}
		made := r.provider.Create(tokenType, config)
		for _, provider := range []*acctest.Provider{r.provider, r.Provider()} {
			imported := provider.Import(tokenType, made.State.String("token")+"\n")
			acctest.Equal(t, "the action", imported.Plan(config).Action, acctest.Update)
			imported.Apply(config)
			imported.Converged(config)
			acctest.Equal(t, "what differs", acctest.Differences(made.State.Clone(), withTTL(imported.State, made.State), true), []string(nil))
		}
		for id, want := range map[string]string{made.ID(): "<id>:<secret>", made.ID() + ":wrong": "401", made.ID() + "-none:wrong": "non-existent"} {
			acctest.Contains(t, r.Provider().Resource(tokenType).TryImport(id).Errors(), want)
		}
	})
}

// withTTL leaves aside that an import knows the lifetime that was granted, and not the one asked for,
// and the second in which the token was made, and not the millisecond.
func withTTL(state, other acctest.Values) acctest.Values {
	state = state.Clone()
	state["ttl"], state["token_version"] = other["ttl"], other["token_version"]
	return state
}
