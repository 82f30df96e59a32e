package release_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/toolbox"
)

// user has an empty home, a clone of this checkout, and a stand-in.
type user struct {
	home, clone string
	rancher     *acctest.Rancher
	env         []string
	t           *testing.T
}

func newUser(t *testing.T) *user {
	t.Helper()
	root, err := toolbox.Root()
	acctest.Must(t, err)
	u := &user{home: t.TempDir(), clone: filepath.Join(t.TempDir(), "clone"), rancher: acctest.StandIn(t), t: t}
	u.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + u.home, "CHECKPOINT_DISABLE=1", "TF_INPUT=0", "TF_CLI_ARGS=-no-color"}
	// Go's caches stay where they are, so that nothing is downloaded or compiled again.
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOTOOLCHAIN"} {
		value, err := exec.CommandContext(t.Context(), "go", "env", name).Output()
		acctest.Must(t, err)
		u.env = append(u.env, name+"="+strings.TrimSpace(string(value)))
	}
	u.env = append(u.env, "GOPROXY=off")

	// A repository of the files as they are now, committed or not.
	origin := t.TempDir()
	git := []string{"--git-dir", origin, "--work-tree", root, "-c", "user.name=test", "-c", "user.email=test@example.test"}
	u.run(root, "git", "init", "--quiet", "--bare", origin)
	u.run(root, "git", append(git, "add", "--all")...)
	u.run(root, "git", append(git, "commit", "--quiet", "--message", "The checkout")...)
	u.run(u.home, "git", "clone", "--quiet", "file://"+origin, u.clone)
	return u
}

func (u *user) try(dir, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(u.t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, u.env
	for name, value := range u.rancher.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (u *user) run(dir, program string, args ...string) string {
	u.t.Helper()
	output, err := u.try(dir, program, args...)
	if err != nil {
		u.t.Fatalf("%s %s: %v\n%s", filepath.Base(program), strings.Join(args, " "), err, output)
	}
	return output
}

func (u *user) fails(dir, program string, args ...string) string {
	u.t.Helper()
	output, err := u.try(dir, program, args...)
	if err == nil {
		u.t.Fatalf("%s %s succeeded:\n%s", filepath.Base(program), strings.Join(args, " "), output)
	}
	return output
}

func (u *user) plugins() string { return filepath.Join(u.home, ".terraform.d", "plugins") }

// project returns a new folder with one configuration.
func (u *user) project(config string) string {
	dir := u.t.TempDir()
	acctest.Must(u.t, os.WriteFile(filepath.Join(dir, "main.tf"), []byte(config), 0o600))
	return dir
}

// requiring is a module that needs the provider, in any version unless there is a constraint.
func requiring(constraint string) string {
	if constraint != "" {
		constraint = fmt.Sprintf(", version = %q", constraint)
	}
	return "terraform {\n  required_providers {\n    rancher2 = { source = \"rancher/rancher2\"" + constraint + " }\n  }\n}\n"
}

// settings gives the user a CLI configuration.
func (u *user) settings(format string, args ...any) {
	path := filepath.Join(u.home, "cli.tfrc")
	acctest.Must(u.t, os.WriteFile(path, fmt.Appendf(nil, format, args...), 0o600))
	u.env = append(u.env, "TF_CLI_CONFIG_FILE="+path)
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	acctest.Must(t, err)
	return string(text)
}
