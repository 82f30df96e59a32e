package manual_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func TestBootstrapGuide(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	w := r.WithEnv("RANCHER_TOKEN_KEY", "", "TF_VAR_installed_password", r.BootstrapPassword, "TF_VAR_admin_password", "a-new-long-password").Workspace()
	w.WriteFile("providers.tf", "")
	w.Config(read(t, examples+"/guides/bootstrap/main.tf")).Apply()
	acctest.Equal(t, "the setting", r.Objects()["setting/password-min-length"]["value"], "14")

	r.Delete("token/" + w.State()["rancher2_bootstrap.admin"].String("token_id"))
	// The update revokes the tokens of plans that were never applied.
	acctest.Contains(t, w.Apply(), "0 added, 1 changed, 0 destroyed")
	w.Converged()
	w.Destroy()
}
