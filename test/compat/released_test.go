//go:build compat

package compat_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/scenarios"
	"terraform-provider-rancher2/tools/toolbox"
)

// earlier are the commits of the releases, each with a configuration of the types that the incumbent lacks.
var earlier = map[string]string{"172564c": ownTypes, "8c5e1e7": ownTypes + ownTypesOfFormat2}

// buildRelease needs the checkout's history.
func buildRelease(t *testing.T, commit string) string {
	t.Helper()
	root, err := toolbox.Root()
	acctest.Must(t, err)
	dir := t.TempDir()
	for _, args := range [][]string{
		{"git", "clone", "--quiet", "--shared", "--no-checkout", root, "."}, {"git", "checkout", "--quiet", commit},
		{"go", "build", "-ldflags=-s -w", "-o", "bin/terraform-provider-rancher2", "."},
	} {
		cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", args, err, output)
		}
	}
	return filepath.Join(dir, "bin", "terraform-provider-rancher2")
}

const ownTypes = `
resource "rancher2_user" "robot" {
  username            = "robot"
  password_wo         = "a-long-password"
  password_wo_version = 1
  labels              = { "example.cattle.io/mine" = "a" }
}
resource "rancher2_service_account_token" "ci" {
  username      = rancher2_user.robot.username
  password      = "a-long-password"
  rotate_before = "1h"
}`

const ownTypesOfFormat2 = `
resource "rancher2_project" "shop" {
  cluster_id = "local"
  name       = "Shop"
}
resource "rancher2_project_members" "shop" {
  project_id = rancher2_project.shop.id
  role {
    role_template_id = "read-only"
    user_ids         = [rancher2_user.robot.id]
  }
}
resource "rancher2_manifest" "settings" {
  cluster_id = "local"
  manifest   = yamlencode({ apiVersion = "v1", kind = "ConfigMap", metadata = { name = "settings", namespace = "default" }, data = { a = "1" } })
}
resource "rancher2_fleet_workspace" "team" {
  name = "team"
}
resource "rancher2_fleet_cluster_group" "all" {
  name      = "all"
  workspace = rancher2_fleet_workspace.team.name
  selector {}
}
resource "rancher2_fleet_git_repo" "apps" {
  name             = "apps"
  workspace        = "fleet-local"
  repo             = "https://git.example.test/apps.git"
  polling_interval = "60s"
  target_namespace = "apps"
  delete_namespace = true
}
resource "rancher2_fleet_helm_op" "web" {
  name      = "web"
  workspace = "fleet-local"
  repo      = "https://charts.example.test"
  chart     = "scn-web"
  version   = "0.1.0"
  values    = yamlencode({ replicas = 2 })
}`

// What an earlier release applied plans nothing, and can be destroyed.
func TestReleasedState(t *testing.T) {
	t.Parallel()
	judge := newJudge(t)
	for commit, config := range earlier {
		released := buildRelease(t, commit)
		takeOver := func(t *testing.T, name string, w *acctest.Workspace) {
			w.Provider = acctest.Binary(t)
			if changes, output := w.Plan(); !judge.report(t, planFindings("released", name, changes)...) {
				t.Log(output)
			}
		}
		t.Run(commit+"/own types", func(t *testing.T) {
			t.Parallel()
			w := acctest.StandIn(t).Workspace()
			w.Provider = released
			w.Config(config).Apply()
			takeOver(t, "own-types", w)
			w.Destroy()
		})
		for _, scenario := range scenarios.All(t) {
			if first := scenario.Steps(t)[0]; scenario.Fails[first.Name] == "" && scenario.Unsettled[first.Name] == "" {
				t.Run(commit+"/"+scenario.Name, func(t *testing.T) {
					t.Parallel()
					run := scenario.Start(t)
					run.Provider = released
					run.Enter(first)
					if output, err := run.TryApply(); err != nil {
						t.Fatalf("%v\n%s", err, output)
					}
					takeOver(t, scenario.Name+"/"+first.Name, run.Workspace)
					run.Destroy()
				})
			}
		}
	}
}
