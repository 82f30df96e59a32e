package manual_test

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/toolbox"
)

// The other tests of write-only arguments run on Terraform.
func TestSecretsGuideOnOpenTofu(t *testing.T) {
	t.Parallel()
	r := start(t)
	w := workspace(t, r, toolbox.OpenTofu(), "guides/secrets/*.tf")
	w.Env["TF_VAR_aws"], w.Env["TF_VAR_database_password"] = `{access_key = "hunter-1", secret_key = "hunter-2"}`, "hunter-3"
	w.Apply()
	w.Converged()
	stored := values(r.Objects()["cloudCredential/"+w.State()["rancher2_cloud_credential.aws"].String("id")])
	acctest.Equal(t, "the key in Rancher", stored.String("amazonec2credentialConfig.secretKey"), "hunter-2")
	if state := w.ReadFile("terraform.tfstate"); strings.Contains(state, "hunter") {
		t.Errorf("the state holds a secret: %s", state)
	}
}
