package kit_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/legacy"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/kit"
	"terraform-provider-rancher2/tools/toolbox"
)

func root(t *testing.T) string {
	t.Helper()
	dir, err := toolbox.Root()
	acctest.Must(t, err)
	return dir
}

func declaration(name string) resource.Definition {
	all := legacy.Types().Resources
	return all[slices.IndexFunc(all, func(def resource.Definition) bool { return def.Name == name })]
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	acctest.Must(t, err)
	return string(text)
}

// Every ready type is ported, into an ignored folder of this module, and the linter then compiles and checks them all.
func TestEveryReadyTypeGivesAPortThatCompilesAndLints(t *testing.T) {
	t.Parallel()
	checkout := root(t)
	acctest.Must(t, os.MkdirAll(filepath.Join(checkout, "bin"), 0o755))
	// The underscore hides it from ./...
	scratch, err := os.MkdirTemp(filepath.Join(checkout, "bin"), "_ports")
	acctest.Must(t, err)
	t.Cleanup(func() { acctest.Must(t, os.RemoveAll(scratch)) })
	for _, name := range []string{"framework/resources.go", "internal/catalog/entries.go"} {
		acctest.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(scratch, name)), 0o755))
		acctest.Must(t, os.WriteFile(filepath.Join(scratch, name), []byte(read(t, checkout, name)), 0o644))
	}
	var packages []string
	for _, def := range legacy.Types().Resources {
		if len(kit.Blockers(def)) > 0 {
			continue
		}
		port, err := kit.Generate(checkout, def)
		acctest.Must(t, err)
		path, err := port.Install(scratch)
		acctest.Must(t, err)
		packages = append(packages, filepath.Dir(path))
		acctest.Contains(t, read(t, scratch, "internal/catalog/entries.go"), `"`+def.Name+`": Ported,`)
		list := read(t, scratch, "framework/resources.go")
		acctest.Equal(t, "the entries of "+def.Name, strings.Count(list, port.Area+"."+port.Constructor+","), 1)
		acctest.Equal(t, "the imports of "+port.Area, strings.Count(list, "/framework/"+port.Area+`"`), 1)
		if _, err := port.Install(scratch); err == nil {
			t.Errorf("a second port of %s overwrote the first", def.Name)
		}
	}
	slices.Sort(packages)
	lint := exec.CommandContext(t.Context(), acctest.Tool(t, toolbox.Linter()), append([]string{"run", "--allow-parallel-runners"}, slices.Compact(packages)...)...)
	lint.Dir = checkout
	if output, err := lint.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestPortMarksExactlyWhatIsLeft(t *testing.T) {
	t.Parallel()
	for name, want := range map[string][]string{
		"rancher2_registry":            nil,
		"rancher2_global_role_binding": {"the method ValidateConfig", "the method ModifyPlan"},
		"rancher2_user":                {"what Encode does in legacy/identity/user.go", "what View does in legacy/identity/user.go"},
	} {
		port, err := kit.Generate(root(t), declaration(name))
		acctest.Must(t, err)
		acctest.Equal(t, "the markers of "+name, strings.Count(string(port.Code), kit.Marker), len(want))
		acctest.Contains(t, string(port.Code), want...)
	}
}

// A fix to the generator must reach the ports that are its work alone.
func TestUneditedPortsAreWhatTheKitWrites(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"rancher2_setting", "rancher2_config_map_v2", "rancher2_registry", "rancher2_pod_security_admission_configuration_template"} {
		port, err := kit.Generate(root(t), declaration(name))
		acctest.Must(t, err)
		if read(t, root(t), "framework", port.Area, port.File) != string(port.Code) {
			t.Errorf("framework/%s/%s is not what make port writes: write it again, or take it off this list if it was edited on purpose", port.Area, port.File)
		}
	}
}

func TestBlockedTypeIsRefusedWithItsReasons(t *testing.T) {
	t.Parallel()
	var report strings.Builder
	acctest.Must(t, kit.Report(&report, legacy.Types()))
	acctest.Contains(t, report.String(), "rancher2_user ported", "rancher2_feature ready")
	for name, reason := range map[string]string{
		"rancher2_role_template": "an optional and computed block (external_rules, rules)", "rancher2_certificate": "a state function (certs, key)",
		"rancher2_cluster_driver": "a rewritten plan (builtin)", "rancher2_bootstrap": "the SDK's type tolerance",
	} {
		acctest.Contains(t, report.String(), name+" blocked by "+reason)
		if _, err := kit.Generate(root(t), declaration(name)); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("the port of %s gives %v, want %q", name, err, reason)
		}
	}
}

func TestPortsAreFinished(t *testing.T) {
	t.Parallel()
	for _, name := range catalog.Types(catalog.Ported) {
		acctest.Equal(t, "the blockers of "+name, kit.Blockers(declaration(name)), nil)
	}
	dir := filepath.Join(root(t), "framework")
	acctest.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(read(t, dir, path), kit.Marker) {
			t.Errorf("framework/%s has a %q comment: do what it says, and delete it", path, kit.Marker)
		}
		return err
	}))
}
