package kit_test

import (
	"os"
	"path/filepath"
	"testing"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/kit"
)

func TestANamesakeKeepsNoTwinAlive(t *testing.T) {
	t.Parallel()
	dir, twin := t.TempDir(), subject("rancher2_setting")
	const kept = `
const key = "a"

type holder struct{ setting string }

func (h holder) helper() holder { return h }

func other(setting string, path holder) any {
	helper := holder{setting: setting + path.setting}
	return Object{key: helper.helper()}
}
`
	const head = "package identity\n"
	list := func(elements string) string {
		return "\nfunc Types() any { return Area{Resources: []any{" + elements + "}} }\n"
	}
	for name, text := range map[string]string{
		"internal/catalog/entries.go": "",
		"legacy/identity/identity.go": head + "\nimport \"path\"\n" + list(`setting(), other("", holder{})`) + kept + "\nfunc helper() string { return path.Base(key) }\n",
		"legacy/identity/setting.go":  head + "\nfunc setting() any { return []any{helper(), setting} }\n",
	} {
		acctest.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		acctest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	_, err := kit.Retire(dir, lifecycle.Types{Resources: []lifecycle.Type{twin.Type, {Name: "other", Area: twin.Area}}}, []kit.Subject{twin})
	acctest.Must(t, err)
	left, _ := filepath.Glob(filepath.Join(dir, "legacy", "identity", "setting.go"))
	acctest.Equal(t, "what is left of the twin", left, nil)
	acctest.Equal(t, "the rest", read(t, dir, "legacy", "identity", "identity.go"), head+list(`other("", holder{})`)+kept)
}

func TestRetiringDeletesUnusedTypesAndKeepsUsedImports(t *testing.T) {
	t.Parallel()
	dir, twin := t.TempDir(), subject("rancher2_setting")
	const neighbour = `package identity

import (
	"github.com/Masterminds/semver/v3"
	core "terraform-provider-rancher2/shared"
)

var Parse, New = semver.NewVersion, core.New
`
	for name, text := range map[string]string{
		"internal/catalog/entries.go":  "",
		"legacy/identity/identity.go":  "package identity\n\nfunc Types() any { return Area{Resources: []any{setting()}} }\n",
		"legacy/identity/setting.go":   "package identity\n\ntype options struct{}\n\nfunc setting() any { return options{} }\n",
		"legacy/identity/neighbour.go": neighbour,
	} {
		acctest.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		acctest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	_, err := kit.Retire(dir, lifecycle.Types{Resources: []lifecycle.Type{twin.Type}}, []kit.Subject{twin})
	acctest.Must(t, err)
	left, _ := filepath.Glob(filepath.Join(dir, "legacy", "identity", "setting.go"))
	acctest.Equal(t, "what is left of the twin", left, nil)
	acctest.Equal(t, "the neighbour", read(t, dir, "legacy", "identity", "neighbour.go"), neighbour)
}
