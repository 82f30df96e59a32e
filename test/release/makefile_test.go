package release_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/toolbox"
)

// Most targets take too long to run here, and some of their lines exist only when a variable is set.
// Make prints each target's commands and the shell parses them, so nothing is run.
func TestEveryMakeTargetGivesValidShellCommands(t *testing.T) {
	root, err := toolbox.Root()
	acctest.Must(t, err)
	runMake := func(t *testing.T, args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "make", args...)
		cmd.Dir = root
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")}
		output, err := cmd.Output()
		acctest.Must(t, err)
		return string(output)
	}
	help := runMake(t, "help")
	acctest.Contains(t, help, "bench", "testacc")

	variables := map[string][]string{
		"without variables": nil,
		"with variables": {
			"RANCHER_URL=https://rancher.example.test", "BENCH=Kinds/token", "SCENARIOS=user|token", "SEED=7",
			"TYPE=rancher2_user", "CHECK=1", "VERSION=13.1.4", "PLATFORMS=linux_amd64,darwin_arm64", "CLI=tofu",
			"PROJECT=~/my project", "MIRROR=~/my mirror",
		},
	}
	for line := range strings.Lines(help) {
		target := strings.Fields(line)[0]
		for name, assignments := range variables {
			t.Run(target+" "+name, func(t *testing.T) {
				commands := runMake(t, append([]string{"--dry-run", target}, assignments...)...)
				parse := exec.CommandContext(t.Context(), "sh", "-n")
				parse.Stdin = strings.NewReader(commands)
				if output, err := parse.CombinedOutput(); err != nil {
					t.Errorf("The shell cannot parse these commands: %s\n%s", output, commands)
				}
			})
		}
	}
}
