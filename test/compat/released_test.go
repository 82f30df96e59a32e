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

// earlier are the commits that first wrote each state format before today's.
var earlier = []string{"172564c"}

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

// What an earlier release applied plans nothing, and can be destroyed.
func TestReleasedState(t *testing.T) {
	t.Parallel()
	judge := newJudge(t)
	for _, commit := range earlier {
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
			w.Config(ownTypes).Apply()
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
