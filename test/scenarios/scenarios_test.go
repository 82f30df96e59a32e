package scenarios_test

import (
	"os"
	"path/filepath"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/scenarios"
)

// Each step is applied and planned again, the last step's objects are imported and planned, and everything is destroyed.
func TestAccScenario(t *testing.T) {
	t.Parallel()
	for _, scenario := range scenarios.All(t) {
		t.Run(scenario.Name, func(t *testing.T) {
			t.Parallel()
			if (scenario.Prefix == "") == (scenario.LeftOut == "") {
				t.Fatal("give the scenario either a Prefix or a LeftOut, in test/kit/scenarios")
			}
			if scenario.LeftOut != "" {
				acctest.LeaveOut(t, scenario.LeftOut)
			}
			runScenario(t, scenario)
		})
	}
}

func runScenario(t *testing.T, scenario scenarios.Scenario) {
	t.Helper()
	run := scenario.Start(t)
	var before map[string]map[string]any
	if !acctest.Real() {
		run.Rancher.Settle()
		before = run.Rancher.Objects()
	}
	// Not a clean-up, by which time the test's context has ended.
	defer destroy(t, run, scenario, before)
	for _, step := range scenario.Steps(t) {
		run.Enter(step)
		applyStep(t, run, scenario, step.Name)
	}
	importAgain(t, run, scenario)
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

func hasState(run *scenarios.Run) bool {
	info, err := os.Stat(filepath.Join(run.Dir, "terraform.tfstate"))
	return err == nil && info.Size() > 0
}
