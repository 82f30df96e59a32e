package release_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/toolbox"
)

const lockFile = ".terraform.lock.hcl"

// The CLIs only install these, and never run them.
func offering(releases ...string) map[string][]byte {
	programs := map[string][]byte{}
	for _, release := range releases {
		programs[release] = []byte(release)
	}
	return programs
}

// projectWithModules has its constraint in a child module, and another provider in a grandchild.
func (u *user) projectWithModules(constraint string) string {
	dir := u.project(requiring(">= 13.0") + `module "child" { source = "./child" }`)
	acctest.Must(u.t, os.MkdirAll(filepath.Join(dir, "child", "inner"), 0o755))
	acctest.Must(u.t, os.WriteFile(filepath.Join(dir, "child", "main.tf"), []byte(requiring(constraint)+`module "inner" { source = "./inner" }`), 0o600))
	acctest.Must(u.t, os.WriteFile(filepath.Join(dir, "child", "inner", "main.tf"), []byte(strings.ReplaceAll(requiring(""), "rancher2", "other")), 0o600))
	return dir
}

func TestAProjectIsSwitchedAndTakenBack(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, cli := range []toolbox.Tool{toolbox.Terraform(), toolbox.OpenTofu()} {
		program := acctest.Tool(t, cli)
		u.settings("%s", u.serveRegistry(offering("rancher2_14.1.1", "other_1.0.0")))
		dir, pinned := u.projectWithModules("~> 14.0"), u.projectWithModules("14.1.1")
		u.run(dir, program, "init")
		u.run(pinned, program, "init")
		before := readFile(t, dir, lockFile)
		u.settings("%s", u.serveRegistry(offering("rancher2_14.1.1", "rancher2_14.2.0", "other_1.0.0", "other_2.0.0")))

		// Twice, as after an update of the provider.
		for range 2 {
			u.run(u.clone, "make", "switch", "PROJECT="+dir, "CLI="+program)
			acctest.Contains(t, u.run(dir, program, "version"), "rancher2 v14.99.0", "other v1.0.0")
		}

		pinnedBefore := readFile(t, pinned, lockFile)
		acctest.Contains(t, u.fails(u.clone, "make", "switch", "PROJECT="+pinned, "CLI="+program), "needs VERSION=")
		acctest.Equal(t, "the lock file after a failure", readFile(t, pinned, lockFile), pinnedBefore)
		// The same version, with another checksum.
		u.run(u.clone, "make", "switch", "PROJECT="+pinned, "CLI="+program, "VERSION=14.1.1")

		for project, want := range map[string]string{dir: before, pinned: pinnedBefore} {
			u.run(u.clone, "make", "switch-back", "PROJECT="+project, "CLI="+program)
			acctest.Equal(t, "the lock file after the way back", entries(readFile(t, project, lockFile)), entries(want))
			acctest.Contains(t, u.run(project, program, "init"), "rancher/rancher2 v14.1.1")
		}
	}
	acctest.Contains(t, u.fails(u.clone, "make", "switch", "PROJECT="+t.TempDir()), "has no configuration")
}

func entries(lock string) map[string]bool {
	all := map[string]bool{}
	for _, entry := range regexp.MustCompile(`(?s)provider ".*?\n}`).FindAllString(lock, -1) {
		all[entry] = true
	}
	return all
}

func TestThePrintedBlockKeepsTheRegistryOut(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	registry := u.serveRegistry(offering("rancher2_16.0.0", "other_1.0.0"))
	u.settings("%sprovider_installation {\n  filesystem_mirror { path = %q }\n  direct {}\n}\n", registry, u.plugins())
	block := regexp.MustCompile(`(?ms)^provider_installation \{.*?^\}`).FindString(u.run(u.clone, "make", "install"))
	terraform, dir := acctest.Tool(t, toolbox.Terraform()), u.projectWithModules("")
	acctest.Contains(t, u.run(dir, terraform, "init"), "rancher/rancher2 v16.0.0")
	acctest.Contains(t, u.fails(u.clone, "make", "switch", "PROJECT="+dir, "CLI="+terraform), "did not get this provider", "exclude =")

	u.settings("%s%s\n", registry, block)
	for _, cli := range []toolbox.Tool{toolbox.Terraform(), toolbox.OpenTofu()} {
		acctest.Contains(t, u.run(u.projectWithModules(""), acctest.Tool(t, cli), "init", "-upgrade"), "rancher/rancher2 v15.99.0", "rancher/other v1.0.0")
	}
	acctest.Contains(t, u.fails(u.clone, "make", "switch-back", "PROJECT="+dir), "include and exclude lines")
}

// The pipeline has an empty home, and may not change the lock file. Compiling for another platform takes
// minutes, so that one's build is a stand-in, and so is this one's, which must differ from the laptop's.
func TestAPipelineUsesTheMirror(t *testing.T) {
	t.Parallel()
	u, builds, mirror := newUser(t), t.TempDir(), t.TempDir()
	for _, platform := range []string{runtime.GOOS + "_" + runtime.GOARCH, "freebsd_arm64"} {
		acctest.Must(t, os.WriteFile(filepath.Join(builds, platform), []byte(platform), 0o600))
	}
	u.env = append(u.env, "CGO_ENABLED=0", "GOFLAGS=-trimpath")
	u.run(u.clone, "go", "run", "./tools/install", "-versions", "14.99.0 15.99.0", "mirror", builds, mirror)
	served := u.serve(http.FileServer(http.Dir(mirror)))
	laptop := u.env
	for _, cli := range []toolbox.Tool{toolbox.Terraform(), toolbox.OpenTofu()} {
		program, dir := acctest.Tool(t, cli), u.project(requiring("~> 14.0"))
		u.env = laptop
		u.run(u.clone, "make", "switch", "PROJECT="+dir, "CLI="+program, "MIRROR="+mirror)
		acctest.Equal(t, "the checksums of the laptop and of two platforms", strings.Count(readFile(t, dir, lockFile), `"h1:`), 3)
		for _, method := range []string{`filesystem_mirror { path = "` + mirror + `" }`, `network_mirror { url = "` + served + `/" }`} {
			u.env = append(append([]string{}, laptop...), "HOME="+t.TempDir(), "TF_DATA_DIR="+t.TempDir())
			u.settings("provider_installation {\n  %s\n}\n", method)
			acctest.Contains(t, u.run(dir, program, "init", "-lockfile=readonly"), "Installed rancher/rancher2 v14.99.0")
		}
	}
}
