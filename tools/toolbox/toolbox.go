// Package toolbox finds or installs the programs that tests and make targets
// run. Pinned ones go into the checkout's ignored .tools folder.
package toolbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hc-install/product"
	"github.com/hashicorp/hc-install/releases"
)

// Tool is a program at a pinned version.
type Tool struct {
	Name, Version string
	// conda is its package on conda-forge, and glob its path once installed.
	conda, glob string
	// fallback installs it into a folder where there is no micromamba.
	fallback func(ctx context.Context, tool Tool, dir string) error
}

// Terraform is the newest Terraform that is tested.
func Terraform() Tool { return terraformAt("1.15.5") }

// OldTerraform is the oldest Terraform that is supported.
func OldTerraform() Tool { return terraformAt("1.5.7") }

func terraformAt(version string) Tool {
	return Tool{"terraform", version, "terraform", "bin/terraform", fromHashiCorp}
}

// OpenTofu is the OpenTofu that is tested.
func OpenTofu() Tool { return Tool{"tofu", "1.11.5", "opentofu", "bin/tofu", fromPath} }

// Incumbent is the provider that this one replaces.
func Incumbent() Tool {
	return Tool{
		"incumbent", "13.1.4", "terraform-provider-rancher2", "plugins/*/*/rancher2/*/*/terraform-provider-rancher2*",
		fromRegistry,
	}
}

// Linter is the pinned golangci-lint, which `make lint` runs.
func Linter() Tool {
	return Tool{
		"golangci-lint", "2.12.2", "golangci-lint", "bin/golangci-lint",
		fromGo("github.com/golangci/golangci-lint/v2/cmd/golangci-lint"),
	}
}

// Releaser is the pinned GoReleaser, which `make dist` runs.
func Releaser() Tool {
	return Tool{"goreleaser", "2.11.2", "goreleaser", "bin/goreleaser", fromGo("github.com/goreleaser/goreleaser/v2")}
}

// All returns every pinned tool.
func All() []Tool {
	return []Tool{
		Terraform(), OldTerraform(), OpenTofu(), Incumbent(), Linter(), Releaser(),
		{"actionlint", "1.7.12", "actionlint", "bin/actionlint", fromGo("github.com/rhysd/actionlint/cmd/actionlint")},
	}
}

// AnyTerraform returns the Terraform on PATH, or else the pinned one.
func AnyTerraform(ctx context.Context) (string, error) {
	if path, err := exec.LookPath("terraform"); err == nil {
		return path, nil
	}
	return Terraform().Path(ctx)
}

// Root is the top of the checkout that holds the working directory.
func Root() (string, error) {
	dir, err := os.Getwd()
	for err == nil {
		if _, statErr := os.Stat(filepath.Join(dir, "tools", "toolbox")); statErr == nil {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			return "", errors.New("the working directory is not in a checkout of the provider")
		}
		dir = filepath.Dir(dir)
	}
	return "", err
}

// Path returns the program, which it installs on first use.
func (t Tool) Path(ctx context.Context) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, ".tools", t.Name+"-"+t.Version)
	if path := t.in(dir); path != "" {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	// The tool is installed beside its folder and then renamed, since test binaries that run in parallel may all want
	// it.
	scratch, err := os.MkdirTemp(filepath.Dir(dir), ".install-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	staged := filepath.Join(scratch, "prefix")
	if err := t.install(ctx, staged); err != nil {
		return "", fmt.Errorf("installing %s %s: %w", t.Name, t.Version, err)
	}
	if err := os.Rename(staged, dir); t.in(dir) == "" {
		return "", errors.Join(fmt.Errorf("%s is not in %s: delete that folder and try again", t.Name, dir), err)
	}
	return t.in(dir), nil
}

func (t Tool) in(dir string) string {
	if matches, _ := filepath.Glob(filepath.Join(dir, t.glob)); len(matches) > 0 {
		return matches[0]
	}
	return ""
}

func (t Tool) install(ctx context.Context, dir string) error {
	if _, err := exec.LookPath("micromamba"); err == nil {
		// Each tool is one self-contained program, so it needs no dependencies.
		return run(exec.CommandContext(ctx, "micromamba", "create", "--quiet", "--yes", "--no-deps", "--prefix", dir,
			"--override-channels", "--channel", "conda-forge", t.conda+"="+t.Version))
	}
	if err := os.MkdirAll(filepath.Join(dir, "bin"), 0o755); err != nil {
		return err
	}
	return t.fallback(ctx, t, dir)
}

func run(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, output)
	}
	return nil
}

func fromHashiCorp(ctx context.Context, t Tool, dir string) error {
	installer := &releases.ExactVersion{
		Product:    product.Terraform,
		Version:    version.Must(version.NewVersion(t.Version)),
		InstallDir: filepath.Join(dir, "bin"),
	}
	_, err := installer.Install(ctx)
	return err
}

func fromGo(pkg string) func(context.Context, Tool, string) error {
	return func(ctx context.Context, t Tool, dir string) error {
		cmd := exec.CommandContext(ctx, "go", "install", pkg+"@v"+t.Version)
		cmd.Env = append(os.Environ(), "GOBIN="+filepath.Join(dir, "bin"))
		return run(cmd)
	}
}

func fromPath(_ context.Context, t Tool, dir string) error {
	path, err := exec.LookPath(t.Name)
	if err != nil {
		return fmt.Errorf("put micromamba, or %s itself, on PATH: %w", t.Name, err)
	}
	return os.Symlink(path, filepath.Join(dir, "bin", t.Name))
}

func fromRegistry(ctx context.Context, t Tool, dir string) error {
	terraform, err := AnyTerraform(ctx)
	if err != nil {
		return err
	}
	config := fmt.Sprintf("terraform {\n  required_providers {\n    rancher2 = { source = \"rancher/rancher2\", "+
		"version = %q }\n  }\n}\n", t.Version)
	// The CLI configuration makes Terraform use the registry, whatever this user has installed under that name.
	err = errors.Join(
		os.WriteFile(filepath.Join(dir, "main.tf"), []byte(config), 0o644),
		os.WriteFile(filepath.Join(dir, "cli.tfrc"), []byte("provider_installation {\n  direct {}\n}\n"), 0o644),
	)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, terraform, "-chdir="+dir, "init", "-input=false")
	cmd.Env = append(os.Environ(), "TF_CLI_CONFIG_FILE="+filepath.Join(dir, "cli.tfrc"), "TF_PLUGIN_CACHE_DIR=")
	if err := run(cmd); err != nil {
		return err
	}
	return os.Rename(filepath.Join(dir, ".terraform", "providers"), filepath.Join(dir, "plugins"))
}

// Provider builds this checkout's provider into a folder of its own, and returns the binary.
func Provider(ctx context.Context) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	binary := filepath.Join(root, "bin", "test", "terraform-provider-rancher2")
	build := exec.CommandContext(ctx, "go", "build", "-C", root, "-ldflags=-s -w", "-o", binary, ".")
	// The provider is built as in a release, even under `make race`.
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	return binary, run(build)
}
