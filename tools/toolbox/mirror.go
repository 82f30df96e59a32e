package toolbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Registries are the names under which Terraform, and OpenTofu, look for a provider.
func Registries() []string { return []string{"registry.terraform.io", "registry.opentofu.org"} }

// ProgramName is the name of the provider's file in a package.
func ProgramName(goos, version string) string {
	if goos == "windows" {
		version += ".exe"
	}
	return "terraform-provider-rancher2_v" + version
}

// MirrorPaths are where each CLI looks for a version of rancher/rancher2 in a filesystem mirror.
func MirrorPaths(dir, version string) []string {
	var paths []string
	for _, registry := range Registries() {
		paths = append(paths, filepath.Join(dir, registry, "rancher", "rancher2", version,
			runtime.GOOS+"_"+runtime.GOARCH, ProgramName(runtime.GOOS, version)))
	}
	return paths
}

// Mirror copies a provider's binary into a filesystem mirror.
func Mirror(dir, binary, version string) error {
	program, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	for _, path := range MirrorPaths(dir, version) {
		// A program that is running cannot be written over.
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, program, 0o755)); err != nil {
			return err
		}
	}
	return nil
}
