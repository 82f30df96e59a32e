package scenarios_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/acctest"
	"terraform-provider-rancher2/internal/scenarios"
)

// Each step is applied and planned again, the last step's objects are imported, and everything is destroyed.
func TestAccScenario(t *testing.T) {
	t.Parallel()
	for _, scenario := range scenarios.All(t) {
		if acctest.Real() && scenario.Prefix == "" {
			continue
		}
		t.Run(scenario.Name, func(t *testing.T) {
			t.Parallel()
			run := scenario.Start(t)
			t.Cleanup(func() { destroy(t, run) })
			for _, step := range scenario.Steps(t) {
				run.Enter(step)
				applyStep(t, run, scenario, step.Name)
			}
			importAgain(t, run)
		})
	}
}

func applyStep(t *testing.T, run *scenarios.Run, scenario scenarios.Scenario, step string) {
	t.Helper()
	output, err := run.TryApply()
	switch wanted, fails := scenario.Fails[step]; {
	case fails && err == nil:
		t.Fatalf("%s should have failed with %q", step, wanted)
	case fails:
		acctest.Contains(t, output, wanted)
	case err != nil:
		t.Fatalf("%s: %v\n%s", step, err, output)
	case scenario.Unsettled[step] != "":
		if changes, _ := run.Plan(); len(changes) == 0 {
			t.Errorf("the plan after %s is empty, although %s", step, scenario.Unsettled[step])
		}
	default:
		if output, err := run.Try("plan", "-detailed-exitcode"); err != nil {
			t.Fatalf("the plan after %s is not empty: %v\n%s", step, err, output)
		}
	}
}

// importAgain imports each object of the output `import_ids` in-process, and checks that it is the same one.
func importAgain(t *testing.T, run *scenarios.Run) {
	t.Helper()
	if !hasState(run) {
		return
	}
	state := run.State()
	for address, importID := range state["output"].Object("import_ids") {
		typeName, _, _ := strings.Cut(address, ".")
		imported := run.Rancher.Provider().Import(typeName, fmt.Sprint(importID))
		for _, name := range []string{"id", "name", "description", "cluster_id", "project_id"} {
			if got, want := imported.State.String(name), state[address].String(name); got != want && (got != "" || name == "id" || name == "name") {
				t.Errorf("%s imported as %q has %s %q, want %q", address, importID, name, got, want)
			}
		}
	}
}

func hasState(run *scenarios.Run) bool {
	info, err := os.Stat(filepath.Join(run.Dir, "terraform.tfstate"))
	return err == nil && info.Size() > 0
}

func destroy(t *testing.T, run *scenarios.Run) {
	t.Helper()
	if !hasState(run) {
		return
	}
	run.Destroy()
	for address := range run.State() {
		if address != "output" && !strings.HasPrefix(address, "data.") {
			t.Errorf("%s is still in the state after the destroy", address)
		}
	}
}
