package toolbox_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"terraform-provider-rancher2/tools/toolbox"
)

func TestAMirrorGetsTheLatestBuildForBothRegistries(t *testing.T) {
	t.Parallel()
	mirror, binary := t.TempDir(), filepath.Join(t.TempDir(), "provider")
	for _, build := range []string{"first", "second"} {
		if err := errors.Join(os.WriteFile(binary, []byte(build), 0o600), toolbox.Mirror(mirror, binary, "13.99.0")); err != nil {
			t.Fatal(err)
		}
	}
	for _, registry := range []string{"registry.terraform.io", "registry.opentofu.org"} {
		paths, _ := filepath.Glob(filepath.Join(mirror, registry, "rancher", "rancher2", "13.99.0", "*_*", "terraform-provider-rancher2_v13.99.0*"))
		if len(paths) != 1 {
			t.Fatalf("%s has the programs %v", registry, paths)
		}
		if program, err := os.ReadFile(paths[0]); err != nil || string(program) != "second" {
			t.Errorf("%s has %q: %v", registry, program, err)
		}
	}
}
