package bridge_test

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/toolbox"
)

// mixed has values flow from the framework to the SDK and back, twice over.
const mixed = `
resource "rancher2_user" "framework" {
  username = "%[1]s"
  password = "a-password-for-%[1]s"
  name     = "%[2]s"
}
resource "rancher2_project" "sdk" {
  cluster_id  = "local"
  name        = rancher2_user.framework.username
  description = "${rancher2_user.framework.name} is ${rancher2_user.framework.id}"
}
resource "rancher2_namespace" "sdk" {
  project_id = rancher2_project.sdk.id
  name       = rancher2_project.sdk.name
}
resource "rancher2_service_account_token" "framework" {
  username    = rancher2_user.framework.username
  password    = rancher2_user.framework.password
  description = rancher2_project.sdk.id
  ttl         = 3600
}
resource "rancher2_config_map_v2" "framework" {
  cluster_id = rancher2_project.sdk.cluster_id
  namespace  = rancher2_namespace.sdk.id
  name       = "owner"
  data       = { project = rancher2_project.sdk.description }
}
resource "rancher2_secret_v2" "sdk" {
  cluster_id = "local"
  namespace  = rancher2_config_map_v2.framework.namespace
  name       = "token"
  data       = { token = rancher2_service_account_token.framework.token }
}
resource "rancher2_registry" "framework" {
  project_id   = rancher2_project.sdk.id
  namespace_id = rancher2_namespace.sdk.id
  name         = "registry"
  description  = "%[2]s"
  dynamic "registries" {
    # Not known until the user exists.
    for_each = toset([rancher2_user.framework.id, "mirror"])
    content {
      address  = "${registries.key}.example.com"
      password = rancher2_service_account_token.framework.secret_key
    }
  }
  lifecycle { ignore_changes = all }
}
`

// One state goes from protocol 6 to 5 and back on each CLI, and is changed under both.
// The CLI is a setting of the process, so these run one at a time.
func TestAccMixedProtocols(t *testing.T) {
	for _, cli := range []toolbox.Tool{toolbox.OldTerraform(), toolbox.Terraform(), toolbox.OpenTofu()} {
		t.Run(cli.Name+"-"+cli.Version, func(t *testing.T) {
			r, name := acctest.Any(t), acctest.Name("mixed")
			r.UseCLI(cli)
			step := func(protocol int, display string, action plancheck.ResourceActionType) resource.TestStep {
				return r.OverProtocol(protocol, resource.TestStep{
					Config: fmt.Sprintf(mixed, name, display),
					ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{
						plancheck.ExpectResourceAction("rancher2_user.framework", action),
						plancheck.ExpectResourceAction("rancher2_project.sdk", action),
						plancheck.ExpectResourceAction("rancher2_config_map_v2.framework", action),
					}},
					Check: resource.ComposeAggregateTestCheckFunc(
						resource.TestMatchResourceAttr("rancher2_config_map_v2.framework", "data.project", regexp.MustCompile("^"+display+" is u")),
						resource.TestCheckResourceAttrPair("rancher2_secret_v2.sdk", "data.token", "rancher2_service_account_token.framework", "token"),
						resource.TestCheckResourceAttrPair("rancher2_service_account_token.framework", "description", "rancher2_project.sdk", "id"),
						resource.TestCheckResourceAttr("rancher2_registry.framework", "description", "First"),
						resource.TestCheckResourceAttr("rancher2_registry.framework", "registries.#", "2"),
					),
				})
			}
			create, update := plancheck.ResourceActionCreate, plancheck.ResourceActionUpdate
			r.Test(step(6, "First", create), step(5, "Second", update), step(6, "Second", plancheck.ResourceActionNoop))
			r.Test(step(5, "First", create))
		})
	}
}
