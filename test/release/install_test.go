package release_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/toolbox"
)

// applyDemo runs a plain init and the demo on a new Rancher, which must hear of the version.
func (u *user) applyDemo(cli toolbox.Tool, version string) {
	u.t.Helper()
	u.rancher = acctest.StandIn(u.t).WithEnv("RANCHER_TOKEN_KEY", "")
	program, dir := acctest.Tool(u.t, cli), u.project(readFile(u.t, "..", "..", "examples", "demo", "main.tf"))
	acctest.Contains(u.t, u.run(dir, program, "init"), "rancher/rancher2 v"+version)
	acctest.Contains(u.t, u.run(dir, program, "apply", "-auto-approve", "-var", "bootstrap_password="+u.rancher.BootstrapPassword), "5 added")
	for _, request := range u.rancher.Requests() {
		acctest.Contains(u.t, request.UserAgent, "terraform-provider-rancher2/"+version+" ")
	}
}

func TestInstallFromGit(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	acctest.Contains(t, u.run(u.clone, "make", "install"), "hides the registry's rancher/rancher2 from ALL your projects", "init -upgrade", "checksum")

	for constraint, want := range map[string]string{"~> 13.1": "13.99.0", "~> 14.0": "14.99.0", "~> 15.0": "15.99.0", ">= 15.1.0": "15.99.0", "": "15.99.0"} {
		for _, cli := range []toolbox.Tool{toolbox.Terraform(), toolbox.OpenTofu()} {
			acctest.Contains(t, u.run(u.project(requiring(constraint)), acctest.Tool(t, cli), "init", "-upgrade"), "Installed rancher/rancher2 v"+want)
		}
	}

	away := u.clone + "-deleted"
	acctest.Must(t, os.Rename(u.clone, away))
	u.applyDemo(toolbox.OldTerraform(), "15.99.0")
	u.applyDemo(toolbox.OpenTofu(), "15.99.0")

	// Somebody's own copy of another provider is neither replaced nor removed.
	theirs := toolbox.MirrorPaths(u.plugins(), "13.1.4")[0]
	acctest.Must(t, os.MkdirAll(filepath.Dir(theirs), 0o755))
	acctest.Must(t, os.WriteFile(theirs, []byte("theirs"), 0o755))
	installer := func(version string) []string {
		return []string{"run", "./tools/install", "-versions", version, "install", "bin/terraform-provider-rancher2"}
	}
	u.env = append(u.env, "CGO_ENABLED=0", "GOFLAGS=-trimpath")
	acctest.Contains(t, u.fails(away, "go", installer("13.1.4")...), "another provider under the same version")
	acctest.Contains(t, u.fails(away, "go", installer("13.1")...), "three numbers")
	u.run(away, "make", "uninstall")
	left, err := filepath.Glob(filepath.Join(u.plugins(), "*", "*", "*", "*", "*", "*"))
	acctest.Must(t, err)
	acctest.Equal(t, "what is left", left, []string{theirs})
}

func TestInstallFromTheArchive(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	// The clone finds GoReleaser where this checkout has it.
	releaser := acctest.Tool(t, toolbox.Releaser())
	acctest.Must(t, os.Symlink(filepath.Dir(filepath.Dir(filepath.Dir(releaser))), filepath.Join(u.clone, ".tools")))
	u.run(u.clone, "make", "dist", "VERSION=v13.2.1")

	const stem = "terraform-provider-rancher2_13.2.1_"
	archive, dist := stem+runtime.GOOS+"_"+runtime.GOARCH+".zip", filepath.Join(u.clone, "dist")
	sums := readFile(t, dist, stem+"SHA256SUMS")
	acctest.Equal(t, "the number of checksums", strings.Count(sums, "\n"), 2)
	for _, name := range []string{archive, stem + "manifest.json"} {
		acctest.Contains(t, sums, fmt.Sprintf("%x %s", sha256.Sum256([]byte(readFile(t, dist, name))), name))
	}
	acctest.Contains(t, readFile(t, dist, stem+"manifest.json"), `"protocol_versions": ["6.0"]`)

	acctest.Contains(t, readFile(t, dist, "mirror", toolbox.Registries()[0], "rancher", "rancher2", "13.2.1.json"), archive)

	// A mirror takes an archive as it is, in the provider's own folder.
	folder := filepath.Join(toolbox.MirrorPaths(u.plugins(), "13.2.1")[0], "..", "..", "..")
	acctest.Must(t, os.MkdirAll(folder, 0o755))
	acctest.Must(t, os.Rename(filepath.Join(dist, archive), filepath.Join(folder, archive)))
	acctest.Must(t, os.RemoveAll(u.clone))
	u.applyDemo(toolbox.Terraform(), "13.2.1")
}
