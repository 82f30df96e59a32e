package clusters_test

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/test/kit/acctest"
)

// Terraform drops the marks inside a computed block, so only the CLI can say what it hides.
func TestTerraformPrintsNoCredentialOfACluster(t *testing.T) {
	t.Parallel()
	r, _ := start(t)
	const config = `
resource "rancher2_cluster" "a" { name = "a" }
resource "rancher2_cluster_sync" "local" { cluster_id = "local" }
resource "rancher2_cluster_v2" "b" {
  name               = "built"
  kubernetes_version = "v1.34.1+k3s1"
}
data "rancher2_cluster" "a" { name = rancher2_cluster.a.id == "" ? "" : "a" }
data "rancher2_cluster_v2" "b" { name = rancher2_cluster_v2.b.id == "" ? "" : "built" }
`
	w := r.Workspace().Config(config)
	printed := w.Apply() + w.Run("show") + w.Run("plan", "-destroy")
	state, secrets := w.State(), 0
	for address, attributes := range state {
		if address == "output" {
			continue
		}
		_, secret := identity.SplitToken(tokenOf(attributes))
		for _, secret := range []string{secret, attributes.String("cluster_registration_token.0.token")} {
			if secret == "" {
				continue
			}
			if secrets++; strings.Contains(printed, secret) {
				t.Errorf("a secret of %s is printed", address)
			}
		}
	}
	acctest.Equal(t, "the secrets that were looked for", secrets, 9)

	outputs := ""
	for name, value := range map[string]string{
		"command": "rancher2_cluster.a.cluster_registration_token[0].command", "file": "data.rancher2_cluster.a.kube_config",
		"manifest": "data.rancher2_cluster.a.cluster_registration_token[0].manifest_url", "oke": "data.rancher2_cluster.a.oke_config", "rke": "data.rancher2_cluster.a.rke_config",
	} {
		outputs += "output \"" + name + "\" { value = " + value + " }\n"
	}
	refusal, _ := w.Config(config + outputs).Try("plan")
	acctest.Equal(t, "the outputs that Terraform refuses", strings.Count(refusal, "Output refers to sensitive values"), 5)
}
