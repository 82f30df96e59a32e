package identity_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func bootstrapProvider(r *acctest.Rancher, timeout string) *acctest.Provider {
	return r.Provider(acctest.Values{"bootstrap": true, "timeout": timeout})
}

func setPassword(t *testing.T, r *acctest.Rancher, id, password string) {
	t.Helper()
	_, err := identity.Users(r.Admin()).Update(t.Context(), id, func(user wire.Object) error {
		user["password"] = password
		return nil
	})
	acctest.Must(t, err)
}

func TestBootstrapWaitsForRancherToStart(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	login := acctest.On("POST", "login")
	for _, fault := range []standin.Fault{{Reset: true}, {Status: 503}, {Status: 404, Body: "default backend"}, {Status: 403}} {
		fault.Match, fault.Times = login, 2
		r.Inject(fault)
	}
	r.Inject(standin.Fault{Match: acctest.On("GET", "/settings"), Times: 1, Status: 403})
	config := acctest.Values{"initial_password": r.BootstrapPassword}
	admin := bootstrapProvider(r, "60s").Create("rancher2_bootstrap", config)
	admin.Converged(config)

	s := admin.State
	if len(s.String("password")) < 20 || s["password"] != s["current_password"] {
		t.Errorf("the password is %q, and the current one %q", s["password"], s["current_password"])
	}
	r.NewToken(identity.Account{Username: "admin", Password: s.String("password")}, "")
	acctest.Equal(t, "the attributes", []any{s["url"], s["user"], s["temp_token"]}, []string{r.URL, "admin", ""})
	acctest.Equal(t, "the tokens: the stand-in's, bootstrap's and the test's", len(r.Tokens(admin.ID())), 3)
}

func TestBootstrapSaysWhyItCannotStart(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	try := func(p *acctest.Provider, config acctest.Values) string {
		admin := p.Resource("rancher2_bootstrap")
		errors := admin.TryApply(config).Errors()
		acctest.Equal(t, "the state", admin.State, nil)
		return errors
	}
	acctest.Contains(t, try(r.Provider(), acctest.Values{}), "bootstrap = true")
	acctest.Contains(t, try(bootstrapProvider(r, "4s"), acctest.Values{}), "initial_password", "password is wrong")
	acctest.Contains(t, try(bootstrapProvider(r, "4s"), acctest.Values{"initial_password": r.BootstrapPassword, "password": "short"}), "setting the password", "422")
	acctest.Equal(t, "the admin's tokens", r.Tokens(r.Requests()[len(r.Requests())-1].UserID), []string{identity.TokenID(r.Token)})

	r.Inject(standin.Fault{Match: acctest.On("POST", "/"), Status: 404, Body: "default backend - 404"})
	acctest.Contains(t, try(bootstrapProvider(r, "2s"), acctest.Values{}), r.URL, "404", "default backend")
}

func TestBootstrapIsNeverDropped(t *testing.T) {
	t.Parallel()
	eachVersion(t, func(t *testing.T, r *acctest.Rancher) {
		config := acctest.Values{"initial_password": r.BootstrapPassword, "password": "the-first-password"}
		admin := bootstrapProvider(r, "2s").Create("rancher2_bootstrap", config)

		lift := r.Inject(standin.Fault{Match: acctest.On("GET", "/"), Status: 503})
		acctest.Contains(t, admin.TryRefresh().Errors(), "503")
		lift()

		// The password is changed in the UI and the token deleted; then the configuration follows.
		setPassword(t, r, admin.ID(), "changed-in-the-ui")
		r.Delete("token/" + admin.State.String("token_id"))
		acctest.Contains(t, admin.Refresh().Warnings(), "no longer work")
		config["password"] = "changed-in-the-ui"
		acctest.Equal(t, "the planned token", admin.Plan(config).Planned["token"], acctest.Unknown)
		admin.Apply(config)
		admin.Converged(config)
		acctest.Contains(t, strings.Join(r.Tokens(admin.ID()), " "), admin.State.String("token_id"))
	})
}

func TestBootstrapUpdates(t *testing.T) {
	t.Parallel()
	eachVersion(t, func(t *testing.T, r *acctest.Rancher) {
		config := acctest.Values{"initial_password": r.BootstrapPassword, "token_ttl": 3600}
		admin := bootstrapProvider(r, "60s").Create("rancher2_bootstrap", config)
		rotates := func() bool {
			before := admin.State["token"]
			admin.Refresh()
			acctest.Equal(t, "the planned token", admin.Plan(config).Planned["token"], before)
			admin.Apply(config)
			acctest.Equal(t, "the tokens: the stand-in's and bootstrap's", len(r.Tokens(admin.ID())), 2)
			return admin.State["token"] != before
		}
		config["ui_default_landing"] = "Vue"
		acctest.Equal(t, "whether a new landing page rotates", rotates(), false)
		acctest.Equal(t, "the landing page", r.Objects()["setting/ui-default-landing"]["value"], "vue")
		config["token_ttl"] = 7200
		acctest.Equal(t, "whether a new lifetime rotates", rotates(), true)
		config["token_update"] = true
		acctest.Equal(t, "whether token_update rotates, twice", []bool{rotates(), rotates()}, []bool{true, true})
	})
}

func TestAnExpiredBootstrapTokenRecoversInOneApply(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	w := r.Workspace()
	config := func(motd string) string {
		return fmt.Sprintf(`
provider "rancher2" {
  alias     = "bootstrap"
  bootstrap = true
}
resource "rancher2_bootstrap" "admin" {
  provider         = rancher2.bootstrap
  initial_password = %q
  token_ttl        = 3600
}
provider "rancher2" {
  alias     = "admin"
  api_url   = rancher2_bootstrap.admin.url
  token_key = rancher2_bootstrap.admin.token
}
resource "rancher2_setting" "motd" {
  provider = rancher2.admin
  name     = "motd"
  value    = %q
}`, r.BootstrapPassword, motd)
	}
	w.Config(config("first")).Apply()
	r.Advance(2 * time.Hour)
	w.Config(config("second")).Apply()
	w.Converged()
	admin := w.State()["rancher2_bootstrap.admin"]
	for _, request := range r.Requests() {
		if request.TokenID == identity.TokenID(r.Token) || acctest.On("PUT", "/motd")(request) && request.TokenID != admin["token_id"] {
			t.Errorf("%s %s was made with %s", request.Method, request.Path, request.TokenID)
		}
	}
	acctest.Equal(t, "the setting", r.Objects()["setting/motd"]["value"], "second")
	acctest.Equal(t, "the tokens: the stand-in's and bootstrap's", len(r.Tokens(admin.String("id"))), 2)
}
