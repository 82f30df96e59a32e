//go:build compat

package release_test

import (
	"os"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/toolbox"
)

const usersProject = `
terraform {
  required_providers {
    rancher2 = { source = "rancher/rancher2", version = "~> 13.1" }
  }
}
resource "rancher2_user" "robot" {
  username = "robot"
  password = "a-long-password"
  name     = "Robot"
}
resource "rancher2_secret_v2" "token" {
  cluster_id = "local"
  name       = "owner"
  data       = { id = rancher2_user.robot.id }
}
`

// The steps of the guide to switching, as it gives them.
func TestIncumbentUserSwitchesAndGoesBack(t *testing.T) {
	t.Parallel()
	u, terraform := newUser(t), acctest.Tool(t, toolbox.Terraform())
	dir := u.project(usersProject)
	incumbent, err := os.ReadFile(acctest.Tool(t, toolbox.Incumbent()))
	acctest.Must(t, err)
	u.settings("%s", u.serveRegistry(map[string][]byte{"rancher2_13.1.4": incumbent}))
	u.run(dir, terraform, "init")
	u.run(dir, terraform, "apply", "-auto-approve")

	u.run(u.clone, "make", "switch", "PROJECT="+dir, "CLI="+terraform)
	acctest.Contains(t, u.run(dir, terraform, "version"), "rancher2 v13.99.0")
	acctest.Contains(t, u.run(dir, terraform, "apply", "-auto-approve"), "No changes")

	u.run(u.clone, "make", "switch-back", "PROJECT="+dir, "CLI="+terraform)
	acctest.Contains(t, u.run(dir, terraform, "version"), "rancher2 v13.1.4")
	acctest.Contains(t, u.run(dir, terraform, "apply", "-auto-approve"), "No changes")
	u.run(dir, terraform, "show", "-json")
}
