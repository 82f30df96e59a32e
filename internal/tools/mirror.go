package tools

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// MirrorPaths are where Terraform, and where OpenTofu, look for a version of
// rancher/rancher2 in a filesystem mirror. Each looks under its own registry's name.
func MirrorPaths(dir, version string) []string {
	name := "terraform-provider-rancher2_v" + version
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	var paths []string
	for _, registry := range []string{"registry.terraform.io", "registry.opentofu.org"} {
		paths = append(paths, filepath.Join(dir, registry, "rancher", "rancher2", version, runtime.GOOS+"_"+runtime.GOARCH, name))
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
