package identity_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func eachVersion(t *testing.T, test func(*testing.T, *acctest.Rancher)) {
	t.Helper()
	for _, version := range standin.Versions() {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			test(t, acctest.StandIn(t, standin.Options{Version: version}))
		})
	}
}

// extToken stores a token of the ext.cattle.io API, as Rancher's dashboard makes them.
func extToken(r *acctest.Rancher, userID string) string {
	id := "ext/" + acctest.Name("token")
	r.Put("token", id, map[string]any{
		"token": "the-ext-secret", "userId": userID, "authProvider": "local", "isDerived": true, "ttl": -1, "description": "By hand",
		"labels": map[string]any{}, "userPrincipal": map[string]any{},
	})
	return id + ":the-ext-secret"
}

func adminID(r *acctest.Rancher) string {
	return wire.AsString(r.Objects()["token/"+identity.TokenID(r.Token)]["userId"])
}

// live takes a token through its creation, refresh, import, renewal and destruction.
func live(t *testing.T, r *acctest.Rancher, p *acctest.Provider, typeName, userID string, config acctest.Values) {
	t.Helper()
	before := r.Tokens(userID)
	token := p.Resource(typeName)
	holdsOnlyIt := func() {
		t.Helper()
		acctest.Equal(t, "the tokens and sessions", r.Tokens(userID), slices.Sorted(slices.Values(slices.Concat(before, []string{token.ID()}))))
		me, err := identity.CurrentUser(t.Context(), r.Admin().As(token.State.String("access_key")+":"+token.State.String("secret_key"), "the test"))
		acctest.Must(t, err)
		acctest.Equal(t, "whose it is", []any{me["id"], token.State["user_id"]}, []string{userID, userID})
	}
	acctest.Equal(t, "the warnings", token.Apply(config).Warnings(), "")
	holdsOnlyIt()
	token.Converged(config)

	imported := p.Import(typeName, token.State.String("token"))
	imported.Apply(config)
	acctest.Equal(t, "the imported token", imported.State["token"], token.State["token"])

	first := token.ID()
	r.Advance(2 * time.Hour)
	token.Refresh()
	if token.Apply(config); token.ID() == first {
		t.Error("the expired token was not replaced")
	}
	holdsOnlyIt()
	r.Delete("token/" + token.ID())
	token.Refresh()
	token.Apply(config)
	holdsOnlyIt()
	acctest.Equal(t, "the warnings", token.Destroy().Warnings(), "")
	acctest.Equal(t, "the tokens and sessions", r.Tokens(userID), before)
}

func TestTokensLiveOnEveryRancherWithEitherCredential(t *testing.T) {
	t.Parallel()
	eachVersion(t, func(t *testing.T, r *acctest.Rancher) {
		config := acctest.Values{"description": "ci", "ttl": 3600}
		userID, account := r.NewUser("user-base")
		access, secret := identity.SplitToken(extToken(r, adminID(r)))
		pair := r.WithEnv("RANCHER_TOKEN_KEY", "", "RANCHER_ACCESS_KEY", access, "RANCHER_SECRET_KEY", secret)
		for _, admin := range []*acctest.Rancher{r, pair, pair.WithEnv(catalog.Switch, "all")} {
			live(t, r, admin.Provider(), "rancher2_token", adminID(r), config)
		}
		user := r.WithEnv("RANCHER_TOKEN_KEY", extToken(r, userID))
		live(t, r, user.Provider(), "rancher2_token", userID, config)

		otherID, _ := r.NewUser("user")
		for _, by := range []*acctest.Rancher{r, pair, r.WithEnv("RANCHER_TOKEN_KEY", extToken(r, otherID))} {
			live(t, r, by.Provider(), "rancher2_custom_user_token", userID, acctest.With(config, "username", account.Username, "password", account.Password))
		}
	})
}

func TestAV3TokenOutlivesTheProvidersMoveToAnExtCredential(t *testing.T) {
	t.Parallel()
	eachVersion(t, func(t *testing.T, r *acctest.Rancher) {
		token := r.Provider().Create("rancher2_token", acctest.Values{})
		id := token.ID()
		token.Provider = r.WithEnv("RANCHER_TOKEN_KEY", extToken(r, adminID(r))).Provider()
		token.Converged(acctest.Values{})
		token.Destroy()
		acctest.Equal(t, "whether Rancher holds it", slices.Contains(r.Tokens(adminID(r)), id), false)
	})
}

func TestImportingAnExtToken(t *testing.T) {
	t.Parallel()
	eachVersion(t, func(t *testing.T, r *acctest.Rancher) {
		id := identity.TokenID(extToken(r, adminID(r)))
		acctest.Contains(t, r.Provider().Resource("rancher2_token").TryImport(strings.TrimPrefix(id, "ext/")).Errors(), id)
		token := r.Provider().Import("rancher2_token", id)
		token.Converged(acctest.Values{"description": "By hand", "ttl": 0})
		token.Destroy()
		acctest.Equal(t, "the admin's tokens", r.Tokens(adminID(r)), []string{identity.TokenID(r.Token)})
	})
}

func TestAnotherUsersExtTokenIsNotTakenForGone(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t, standin.Options{Version: standin.ExtOnly})
	_, account := r.NewUser("user-base")
	otherID, _ := r.NewUser("user-base")
	config := acctest.Values{"username": account.Username, "password": account.Password}
	token := r.WithEnv("RANCHER_TOKEN_KEY", extToken(r, otherID)).Provider().Create("rancher2_custom_user_token", config)
	id := token.ID()
	r.Edit("user/"+token.State.String("user_id"), func(user map[string]any) { user["enabled"] = false })
	token.Refresh()
	acctest.Equal(t, "the id in the state", token.ID(), id)
}

func TestOneStray404DoesNotSwitchTheAPI(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	r.Inject(standin.Fault{Match: acctest.On("POST", "/v3/tokens"), Times: 1, Status: 404, Body: "default backend"})
	acctest.Contains(t, r.Provider().Resource("rancher2_token").TryApply(acctest.Values{}).Errors(), "default backend")
}

func TestWhatTheExtAPICannotDoIsSaid(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t, standin.Options{Version: standin.ExtOnly})
	scoped := acctest.Values{"cluster_id": "local"}
	before := r.Tokens(adminID(r))
	acctest.Contains(t, r.Provider().Resource("rancher2_token").TryApply(scoped).Errors(), "does not enforce the cluster scope of an ext.cattle.io token")
	// A failure to find out is no proof of a limit.
	lift := r.Inject(standin.Fault{Match: acctest.On("GET", "me=true"), Status: 400})
	acctest.Contains(t, r.Provider().Resource("rancher2_token").TryApply(scoped).Errors(), "whether the new token")
	lift()
	// Nor does Ctrl-C in that check leave the token.
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	lift = r.Inject(standin.Fault{Hang: true, Match: func(request acctest.Request) bool {
		checks := acctest.On("GET", "me=true")(request)
		if checks {
			interrupt()
		}
		return checks
	}})
	interrupted := r.Provider()
	interrupted.Context = func() context.Context { return ctx }
	acctest.Contains(t, interrupted.Resource("rancher2_token").TryApply(scoped).Errors(), "canceled")
	lift()
	acctest.Equal(t, "the admin's tokens", r.Tokens(adminID(r)), before)
	_, account := r.NewUser()
	diags := r.Provider().Resource("rancher2_custom_user_token").TryApply(acctest.Values{"username": account.Username, "password": account.Password})
	acctest.Contains(t, diags.Errors(), "user-base")
	acctest.Contains(t, diags.Warnings(), "still open")

	r = acctest.StandIn(t, standin.Options{Version: "2.12"})
	p := r.WithEnv("RANCHER_TOKEN_KEY", extToken(r, adminID(r))).Provider()
	acctest.Contains(t, p.Resource("rancher2_token").TryApply(scoped).Errors(), "cannot limit")
	acctest.Equal(t, "the number of tokens", len(r.Tokens(adminID(r))), 2)
}

func TestTheDefaultLifetimeIsNoChange(t *testing.T) {
	t.Parallel()
	for _, version := range []string{standin.Development, standin.ExtOnly} {
		r := acctest.StandIn(t, standin.Options{Version: version})
		set := func(name, minutes string) {
			r.Edit("setting/auth-token-"+name+"-ttl-minutes", func(setting map[string]any) { setting["value"] = minutes })
		}
		_, account := r.NewUser("user-base")
		login := acctest.Values{"username": account.Username, "password": account.Password}
		for typeName, config := range map[string]acctest.Values{"rancher2_token": {}, "rancher2_custom_user_token": login, "rancher2_service_account_token": login} {
			zero := acctest.With(config, "ttl", 0)
			set("max", "")
			set("default", "")
			earlier := r.Provider().Create(typeName, config)
			set("max", "525600")
			set("default", "1440")
			omitted, asked := r.Provider().Create(typeName, config), r.Provider().Create(typeName, zero)
			acctest.Equal(t, "the lifetime", omitted.State["ttl"], 86400)
			for _, token := range []*acctest.Resource{earlier, omitted, asked} {
				token.Provider = r.Provider()
				token.Converged(config)
				token.Converged(zero)
			}
			acctest.Equal(t, "the action for a longer life", omitted.Plan(acctest.With(config, "ttl", 172800)).Action, acctest.Replace)
			acctest.Equal(t, "the action for a shorter token", r.Provider().Create(typeName, acctest.With(config, "ttl", 3600)).Plan(zero).Action, acctest.Replace)

			set("max", "0")
			set("default", "0")
			endless := r.Provider().Create(typeName, zero)
			endless.Converged(zero)
			acctest.Equal(t, "the expiry", []any{endless.State["expired"], endless.State["expires_at"]}, []any{false, ""})
		}
	}
}

func TestAFailureToReadTheCapIsAnErrorAndIsForgotten(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	_, account := r.NewUser()
	login := acctest.Values{"username": account.Username, "password": account.Password}
	r.Edit("setting/auth-token-max-ttl-minutes", func(setting map[string]any) { setting["value"] = "1440" })
	for typeName, config := range map[string]acctest.Values{"rancher2_token": {}, "rancher2_custom_user_token": login, "rancher2_service_account_token": login} {
		token, zero := r.Provider(acctest.Values{"timeout": "1s"}).Create(typeName, config), acctest.With(config, "ttl", 0)
		lift := r.Inject(standin.Fault{Match: acctest.On("GET", "/settings/"), Status: 503})
		acctest.Contains(t, token.TryPlan(zero).Diagnostics.Errors(), "auth-token-max-ttl-minutes", "503")
		lift()
		acctest.Equal(t, "the action", token.Plan(zero).Action, acctest.NoOp)
	}
}

func TestATokenReadsTheCapForAProviderWithNoCredential(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	_, account := r.NewUser("user-base")
	config := acctest.Values{"username": account.Username, "password": account.Password, "ttl": 7776000}
	r.Edit("setting/auth-token-max-ttl-minutes", func(setting map[string]any) { setting["value"] = "525600" })
	token := r.WithEnv("RANCHER_TOKEN_KEY", "").Provider().Create("rancher2_custom_user_token", config)
	acctest.Equal(t, "the action", token.Plan(acctest.With(config, "ttl", 15552000)).Action, acctest.Replace)
}
