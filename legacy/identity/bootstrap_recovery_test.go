package identity_test

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// loseSetPassword drops the answer to the next setpassword, and then refuses every connection until it is lifted.
func loseSetPassword(r *acctest.Rancher, carriedOut bool) (lift func()) {
	var away atomic.Bool
	r.Inject(standin.Fault{Times: 1, Reset: true, After: carriedOut, Match: func(request acctest.Request) bool {
		return acctest.On("POST", "setpassword")(request) && !away.Swap(true)
	}})
	// Unlike a dropped connection, this answer alone shows that its request was not carried out.
	return r.Inject(standin.Fault{Status: 404, Body: "default backend", Match: func(acctest.Request) bool { return away.Load() }})
}

func assertGetsIn(t *testing.T, r *acctest.Rancher, state acctest.Values) {
	t.Helper()
	acctest.Equal(t, "the passwords", []any{state["password"], state["current_password"]}, []any{r.Objects()["user/"+adminID(r)]["password"], state["password"]})
	acctest.Equal(t, "the tokens: the stand-in's and bootstrap's", len(r.Tokens(adminID(r))), 2)
	_, err := identity.CurrentUser(t.Context(), r.Admin().As(state.String("token"), "the test"))
	acctest.Must(t, err)
}

func TestTheApplyAfterALostSetPasswordGetsIn(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"2.15", standin.ExtOnly} {
		for name, next := range map[string]func(*acctest.Rancher, *acctest.Resource, acctest.Values){
			"at once":   func(*acctest.Rancher, *acctest.Resource, acctest.Values) {},
			"untainted": func(_ *acctest.Rancher, admin *acctest.Resource, _ acctest.Values) { admin.Tainted = false },
			"with the token revoked": func(r *acctest.Rancher, admin *acctest.Resource, _ acctest.Values) {
				r.Delete("token/" + admin.State.String("token_id"))
			},
			"after another failure": func(r *acctest.Rancher, admin *acctest.Resource, config acctest.Values) {
				defer r.Inject(standin.Fault{Status: 502})()
				admin.TryApply(config)
			},
		} {
			for _, carriedOut := range []bool{true, false} {
				t.Run(fmt.Sprint(version, "/", name, "/", carriedOut), func(t *testing.T) {
					t.Parallel()
					r := acctest.StandIn(t, standin.Options{Version: version})
					config, admin := acctest.Values{"initial_password": r.BootstrapPassword}, bootstrapProvider(r, "1s").Resource("rancher2_bootstrap")
					lift := loseSetPassword(r, carriedOut)
					acctest.Contains(t, admin.TryApply(config).Errors(), "next apply")
					acctest.Equal(t, "whether it is tainted", admin.Tainted, true)
					lift()
					admin.Provider = bootstrapProvider(r, "1s")
					next(r, admin, config)

					admin.Provider = bootstrapProvider(r, "10s")
					admin.Apply(config)
					admin.Converged(config)
					assertGetsIn(t, r, admin.State)
				})
			}
		}
	}
}

func TestTerraformReplacesABootstrapWhosePasswordWasGenerated(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	w := r.Workspace().Config(fmt.Sprintf(`
provider "rancher2" {
  bootstrap = true
  timeout   = "4s"
}
resource "rancher2_bootstrap" "admin" {
  initial_password = %q
}`, r.BootstrapPassword))
	lift := loseSetPassword(r, true)
	if output, err := w.Try("apply", "-auto-approve"); err == nil {
		t.Fatalf("the apply passed: %s", output)
	}
	lift()
	w.Run("plan", "-out=plan")
	w.Run("apply", "plan")
	assertGetsIn(t, r, w.State()["rancher2_bootstrap.admin"])
	w.Apply("-replace=rancher2_bootstrap.admin")
	assertGetsIn(t, r, w.State()["rancher2_bootstrap.admin"])
	w.Converged()
}

func TestPlansThatAreNeverAppliedPileUpNoTokens(t *testing.T) {
	t.Parallel()
	eachVersion(t, func(t *testing.T, r *acctest.Rancher) {
		config := acctest.Values{"initial_password": r.BootstrapPassword, "token_ttl": 3600}
		admin := bootstrapProvider(r, "10s").Create("rancher2_bootstrap", config)
		r.Advance(2 * time.Hour)
		// Another state's, with the same description.
		other, err := identity.Tokens(r.Admin()).Create(t.Context(), wire.Object{"description": "Terraform bootstrap admin token"})
		acctest.Must(t, err)
		saved := *admin
		saved.Refresh()
		for range 3 {
			unapplied := *admin
			unapplied.Refresh()
			acctest.Equal(t, "the tokens: the stand-in's, the other state's and the last plan's", len(r.Tokens(admin.ID())), 3)
		}
		acctest.Must(t, identity.Tokens(r.Admin().As(other.String("token"), "the other state")).Delete(t.Context(), other.String("id")))

		// The first plan is applied last.
		saved.Apply(config)
		assertGetsIn(t, r, saved.State)
		saved.Converged(config)
	})
}
