package tools

import (
	"os"
	"path/filepath"
	"runtime"
)

// Mirror copies a provider's binary into a folder in the layout of a
// filesystem mirror, where Terraform and OpenTofu find it as rancher/rancher2.
func Mirror(dir, binary, version string) error {
	program, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	for _, registry := range []string{"registry.terraform.io", "registry.opentofu.org"} {
		folder := filepath.Join(dir, registry, "rancher", "rancher2", version, runtime.GOOS+"_"+runtime.GOARCH)
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, "terraform-provider-rancher2_v"+version), program, 0o755); err != nil {
			return err
		}
	}
	return nil
}
