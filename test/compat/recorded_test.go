package compat_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/scenarios"
)

// Every value of every state file that the incumbent wrote is still there once it has been opened.
func TestRecordedStateOpensWhole(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob(filepath.Join(scenarios.Dir(t), "*", "*.tfstate"))
	acctest.Must(t, err)
	provider, _ := acctest.Configure(t, nil, nil)
	instances := 0
	for _, path := range paths {
		for _, block := range readState(t, path).Objects("resources") {
			for _, instance := range block.Objects("instances") {
				if block.String("mode") != "managed" {
					continue
				}
				instances++
				opensWhole(t, provider, path+": "+block.String("type")+"."+block.String("name"), block.String("type"), instance.Int("schema_version"), instance.Object("attributes"))
			}
		}
	}
	if instances == 0 {
		t.Error("there are no recorded states")
	}
	t.Logf("opened %d instances in %d files", instances, len(paths))
}

func readState(t *testing.T, path string) wire.Object {
	t.Helper()
	text, err := os.ReadFile(path)
	acctest.Must(t, err)
	var state wire.Object
	acctest.Must(t, json.Unmarshal(text, &state))
	return state
}

// needsTheServer matches a step that cannot be planned from its state alone:
// one with a data source, or with the key pair of the day it was recorded.
var needsTheServer = regexp.MustCompile(`(?m)^data |^variable `)

func plansAlone(scenario scenarios.Scenario, step scenarios.Step) bool {
	return !needsTheServer.MatchString(step.Config) && scenario.Fails[step.Name] == "" && scenario.Unsettled[step.Name] == ""
}

// What the incumbent stored on a real Rancher plans nothing, without a refresh, but the listed repairs.
func TestRecordedStatePlansNothing(t *testing.T) {
	t.Parallel()
	judge := newJudge(t)
	for _, scenario := range scenarios.All(t) {
		t.Run(scenario.Name, func(t *testing.T) {
			t.Parallel()
			workspace := acctest.StandIn(t).Workspace()
			for _, step := range scenario.Steps(t) {
				state, err := os.ReadFile(filepath.Join(scenarios.Dir(t), scenario.Name, step.Name+".tfstate"))
				if os.IsNotExist(err) || !plansAlone(scenario, step) || !strings.Contains(string(state), `"instances"`) {
					continue
				}
				workspace.Config(step.Config).WriteFile("terraform.tfstate", string(state))
				changes, output := workspace.Plan("-refresh=false")
				if !judge.report(t, planFindings("recorded", scenario.Name+"/"+step.Name, changes)...) {
					t.Log(output)
				}
			}
		})
	}
}
