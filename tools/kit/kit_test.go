package kit_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/legacy"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/kit"
	"terraform-provider-rancher2/tools/toolbox"
)

var everything = flag.Bool("all", false, "port every ready type in a scratch copy, and run the linter and the suites there")

func root(t *testing.T) string {
	t.Helper()
	dir, err := toolbox.Root()
	acctest.Must(t, err)
	return dir
}

func subject(entry string) kit.Subject {
	all := kit.Subjects(legacy.Types())
	return all[slices.IndexFunc(all, func(s kit.Subject) bool { return s.Entry() == entry })]
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	acctest.Must(t, err)
	return string(text)
}

// scratch is a copy of the checkout's files as they are now.
type scratch struct {
	t   *testing.T
	dir string
}

func newScratch(t *testing.T) scratch {
	t.Helper()
	from, to := scratch{t, root(t)}, scratch{t, t.TempDir()}
	for name := range strings.SplitSeq(strings.TrimSpace(from.run("git", "ls-files", "--cached", "--others", "--exclude-standard")), "\n") {
		if text, err := os.ReadFile(filepath.Join(from.dir, name)); err == nil {
			acctest.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(to.dir, name)), 0o755))
			acctest.Must(t, os.WriteFile(filepath.Join(to.dir, name), text, 0o644))
		}
	}
	acctest.Must(t, os.MkdirAll(filepath.Join(from.dir, ".tools"), 0o755))
	acctest.Must(t, os.Symlink(filepath.Join(from.dir, ".tools"), filepath.Join(to.dir, ".tools")))
	return to
}

func (s scratch) run(program string, args ...string) string {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), program, args...)
	cmd.Dir = s.dir
	// With a shared cache, the linter reports findings under an earlier copy's paths, where no exclusion matches.
	cmd.Env = append(os.Environ(), "GOLANGCI_LINT_CACHE="+filepath.Join(s.dir, "bin", "lint-cache"))
	output, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, output)
	}
	return string(output)
}

// Without -all the ports are only compiled and held to their twins' descriptions, and two twins are retired.
func TestEveryReadyTypeIsPortedAndRetiredUntouched(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	var ready []string
	for _, subject := range kit.Subjects(legacy.Types()) {
		if catalog.Of(subject.Entry()) != catalog.SDK || len(subject.Blockers(s.dir)) > 0 {
			continue
		}
		port, err := subject.Generate(s.dir)
		acctest.Must(t, err)
		_, err = port.Install(s.dir)
		acctest.Must(t, err)
		if _, err := port.Install(s.dir); err == nil {
			t.Errorf("a second port of %s overwrote the first", subject.Entry())
		}
		ready = append(ready, subject.Entry())
	}
	if !*everything {
		s.run("go", "test", "./test/twins", "-run", "^Test(Schemas|Descriptions)Agree$")
		twins := []kit.Subject{subject("rancher2_setting"), subject("rancher2_token"), subject("data.rancher2_setting")}
		_, err := kit.Retire(s.dir, legacy.Types(), twins)
		acctest.Must(t, err)
		left, _ := filepath.Glob(filepath.Join(s.dir, "legacy", "identity", "setting.go"))
		acctest.Equal(t, "what is left of the twin", left, nil)
		s.run("go", "vet", "./legacy/identity", "./internal/catalog")
		return
	}
	lint := func(packages string) {
		s.run(acctest.Tool(t, toolbox.Linter()), "run", "--allow-parallel-runners", packages)
	}
	lint("./framework/...")
	s.run("make", "twins")
	s.run("make", "retire", "TYPE="+strings.Join(append(ready, catalog.Types(catalog.Ported)...), " "))
	acctest.Contains(t, s.run("make", "migration"), "0 ported, 0 ready")
	lint("./legacy/...")
	s.run("go", "test", "./internal/bridge", "./internal/catalog", "./test/compat", "./test/properties", "-run",
		"^Test(SwitchOnlyWarns|ExactlyOneHalf|LedgerMatches|SchemaKeeps|Properties)")
}

// A fix to the generator must reach the ports.
func TestPortsAreWhatTheKitWrites(t *testing.T) {
	t.Parallel()
	for _, entry := range catalog.Types(catalog.Ported) {
		port, err := subject(entry).Generate(root(t))
		acctest.Must(t, err)
		if read(t, root(t), "framework", port.Area, port.File) != string(port.Code) {
			t.Errorf("framework/%s/%s is not what the kit writes: run make port TYPE=%s", port.Area, port.File, entry)
		}
	}
}

func TestBlockedTypeIsRefusedWithItsReasons(t *testing.T) {
	t.Parallel()
	var report strings.Builder
	acctest.Must(t, kit.Report(&report, root(t), legacy.Types()))
	acctest.Contains(t, report.String(), "rancher2_user ported", "data.rancher2_user ported", "rancher2_feature ready", "rancher2_certificate ready")
	for name, reason := range map[string]string{
		"rancher2_role_template": "an optional and computed block (external_rules, rules)", "rancher2_global_role": "the option Set, which the kit cannot write",
		"rancher2_machine_config_v2": "a form or a rule that only the SDK half has", "rancher2_bootstrap": "the SDK's type tolerance",
	} {
		acctest.Contains(t, report.String(), name+" blocked by", reason)
		if _, err := subject(name).Generate(root(t)); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("the port of %s gives %v, want %q", name, err, reason)
		}
	}
}
