package twins_test

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/scenarios"
)

// The recorded scenarios that are about a ported type run through the real CLI on both twins.
func TestScenariosAgree(t *testing.T) {
	t.Parallel()
	var taken sync.Map
	eachPort(t, func(t *testing.T, def lifecycle.Type) {
		for _, scenario := range scenarios.About(t, def.Name) {
			if _, twice := taken.LoadOrStore(scenario.Name, true); !twice {
				t.Run(scenario.Name, func(t *testing.T) {
					t.Parallel()
					mustAgree(t, runScenario(t, scenario, sdkTwin, frameworkTwin), runScenario(t, scenario, frameworkTwin, sdkTwin))
				})
			}
		}
	})
}

// runScenario applies each step on one twin. The other then refreshes, must find
// nothing to do, and writes the state from which the first carries on.
func runScenario(t *testing.T, scenario scenarios.Scenario, twin, other string) *transcript {
	t.Helper()
	run := scenario.Start(t)
	tr := newTranscript(run.Rancher)
	for _, step := range scenario.Steps(t) {
		run.Enter(step)
		e := entry{step: step.Name}
		e.writes = tr.writesOf(func() { e.actions = applyOn(t, run, twin) })
		if more := applyOn(t, run, other); len(more) > 0 {
			t.Errorf("%s: after a crossing the plan is %v", step.Name, more)
		}
		tr.noteNames()
		e.state = run.State()
		tr.entries = append(tr.entries, e)
	}
	return tr
}

// applyOn applies with the switch in a position, and returns what was planned.
func applyOn(t *testing.T, run *scenarios.Run, position string) []string {
	t.Helper()
	run.Env[catalog.Switch] = position
	var actions []string
	for line := range strings.Lines(run.Apply("-json")) {
		var message acctest.Values
		acctest.Must(t, json.Unmarshal([]byte(line), &message))
		if action := message.String("change.action"); message.String("type") == "planned_change" && action != "read" {
			actions = append(actions, message.String("change.resource.addr")+" "+action)
		}
	}
	slices.Sort(actions)
	return actions
}
