//go:build compat

package release_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"terraform-provider-rancher2/internal/acctest"
	"terraform-provider-rancher2/internal/tools"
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
	u, terraform := newUser(t), acctest.Tool(t, tools.Terraform())
	dir, registry := u.project(usersProject), t.TempDir()
	forgetLock := func() {
		lock := regexp.MustCompile(`(?s)provider "[^"]*/rancher2" {.*?\n}\n`).ReplaceAllString(readFile(t, dir, ".terraform.lock.hcl"), "")
		acctest.Must(t, os.WriteFile(filepath.Join(dir, ".terraform.lock.hcl"), []byte(lock), 0o600))
	}
	// A folder stands for the registry, and is used whenever nothing is installed.
	acctest.Must(t, tools.Mirror(registry, acctest.Tool(t, tools.Incumbent()), "13.1.4"))
	settings := filepath.Join(registry, "cli.tfrc")
	acctest.Must(t, os.WriteFile(settings, fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", registry), 0o600))
	installed, notInstalled := u.env, append(slices.Clone(u.env), "TF_CLI_CONFIG_FILE="+settings)

	u.env = notInstalled
	u.run(dir, terraform, "init")
	u.run(dir, terraform, "apply", "-auto-approve")

	u.env = installed
	u.run(u.clone, "make", "install")
	acctest.Contains(t, u.run(dir, terraform, "init", "-upgrade"), "v13.99.0")
	acctest.Contains(t, u.run(dir, terraform, "apply", "-auto-approve"), "No changes")

	// Another build under the version that is locked.
	u.run(u.clone, "make", "build", "VERSION=13.99.1")
	u.env = append(slices.Clone(installed), "CGO_ENABLED=0", "GOFLAGS=-trimpath")
	acctest.Contains(t, u.run(u.clone, "go", "run", "./internal/cmd/install", "bin/terraform-provider-rancher2", "13.99.0"), "now fails its checksum")
	acctest.Contains(t, u.fails(dir, terraform, "init", "-upgrade"), "checksums")
	forgetLock()
	u.run(dir, terraform, "init")
	u.run(dir, terraform, "plan", "-detailed-exitcode")

	u.run(u.clone, "make", "uninstall")
	u.env = notInstalled
	forgetLock()
	acctest.Contains(t, u.run(dir, terraform, "init"), "v13.1.4")
	acctest.Contains(t, u.run(dir, terraform, "apply", "-auto-approve"), "No changes")
	u.run(dir, terraform, "show", "-json")
}
