//go:build compat

package compat_test

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/scenarios"
	"terraform-provider-rancher2/tools/toolbox"
)

// The incumbent's state crosses to the SDKv2 twins, to their ports, and back the
// same way. Each rewrites it, plans nothing but a listed repair, and keeps every id.
func TestIncumbentCrossing(t *testing.T) {
	t.Parallel()
	judge, taken := newJudge(t), map[string]bool{}
	for _, typeName := range catalog.Types(catalog.Ported) {
		for _, scenario := range scenarios.About(t, typeName) {
			if !taken[scenario.Name] {
				taken[scenario.Name] = true
				t.Run(scenario.Name, func(t *testing.T) {
					t.Parallel()
					cross(t, judge, scenario)
				})
			}
		}
	}
}

func cross(t *testing.T, judge *judge, scenario scenarios.Scenario) {
	t.Helper()
	run, first := scenario.Start(t), scenario.Steps(t)[0]
	name, incumbent := scenario.Name+"/"+first.Name, acctest.Tool(t, toolbox.Incumbent())
	run.Provider = incumbent
	run.Enter(first)
	if output, err := run.TryApply(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	theirs, _ := run.Plan()
	before := ids(run)

	run.Provider = acctest.Binary(t)
	for i, position := range []string{"all", "", "all"} {
		run.Env[catalog.Switch] = position
		changes, output := run.Plan()
		if i > 0 && len(changes) > 0 || !judge.report(t, planFindings("takeover", name, changes)...) {
			t.Errorf("crossing %d plans %v\n%s", i+1, changes, output)
		}
		run.Apply()
	}
	acctest.Equal(t, "the ids", ids(run), before)

	run.Provider = incumbent
	changes, output := run.Plan()
	known := strings.Join(planFindings("back", name, theirs), "\n") + "\n"
	for _, finding := range planFindings("back", name, changes) {
		if !strings.Contains(known, finding+"\n") && !judge.report(t, finding) {
			t.Log(output)
		}
	}
}

func ids(run *scenarios.Run) map[string]string {
	all := map[string]string{}
	for address, attributes := range run.State() {
		all[address] = attributes.String("id")
	}
	return all
}
