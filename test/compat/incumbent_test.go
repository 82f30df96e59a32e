//go:build compat

package compat_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/scenarios"
	"terraform-provider-rancher2/test/kit/standin"
	"terraform-provider-rancher2/tools/toolbox"
)

// The two binaries' schemas as Terraform sees them: whatever the incumbent has, ours has with the same type.
func TestIncumbentSchema(t *testing.T) {
	t.Parallel()
	schemaOf := func(provider string) wire.Object {
		workspace := acctest.StandIn(t).Workspace()
		workspace.Provider = provider
		shown, err := workspace.Command("providers", "schema", "-json").Output()
		acctest.Must(t, err)
		var all wire.Object
		acctest.Must(t, json.Unmarshal(shown, &all))
		return wire.AsObject(all.Object("provider_schemas")["registry.terraform.io/rancher/rancher2"])
	}
	theirs, ours := schemaOf(acctest.Tool(t, toolbox.Incumbent())), schemaOf(acctest.Binary(t))
	judge, compared := newJudge(t), 0
	var compare func(path string, want, got wire.Object)
	compare = func(path string, want, got wire.Object) {
		for name := range want.Object("attributes") {
			compared++
			if !holdsType(got.Get("attributes."+name+".type"), want.Get("attributes."+name+".type")) {
				judge.report(t, "schema "+path+"."+name+" type")
			}
		}
		for name := range want.Object("block_types") {
			at := "block_types." + name
			if compared++; got.String(at+".nesting_mode") != want.String(at+".nesting_mode") {
				judge.report(t, "schema "+path+"."+name+" type")
			}
			compare(path+"."+name, want.Object(at+".block"), got.Object(at+".block"))
		}
	}
	compare("provider", theirs.Object("provider.block"), ours.Object("provider.block"))
	for group, prefix := range map[string]string{"resource_schemas": "", "data_source_schemas": "data."} {
		for name := range theirs.Object(group) {
			compare(prefix+name, theirs.Object(group+"."+name+".block"), ours.Object(group+"."+name+".block"))
		}
	}
	t.Logf("compared %d attributes and blocks of %d resources and %d data sources", compared, len(theirs.Object("resource_schemas")), len(theirs.Object("data_source_schemas")))
}

// holdsType compares two types in Terraform's JSON form, and lets an object gain attributes.
func holdsType(got, want any) bool {
	if attributes := wire.AsObject(want); attributes != nil {
		return !slices.ContainsFunc(slices.Collect(maps.Keys(attributes)), func(name string) bool {
			return !holdsType(wire.AsObject(got)[name], attributes[name])
		})
	}
	if parts := wire.AsList(want); parts != nil {
		return slices.EqualFunc(wire.AsList(got), parts, holdsType)
	}
	return got == want
}

// outcome is what one provider's apply of a step left.
type outcome struct {
	applied bool
	objects map[string]map[string]any
	server  *standin.Server
	// plan is what the incumbent plans next.
	plan   []string
	output string
}

func TestIncumbentScenario(t *testing.T) {
	t.Parallel()
	judge := newJudge(t)
	t.Cleanup(func() {
		if flag.Lookup("test.run").Value.String() != "^Test(Schema|Incumbent|Released)" || t.Failed() {
			return
		}
		// Only logged: some of the incumbent's faults are races, which it can win.
		for _, pattern := range judge.unused("fails", "takeover", "back", "effect") {
			t.Logf("not seen in this run: %s", pattern)
		}
	})
	for _, scenario := range scenarios.All(t) {
		t.Run(scenario.Name, func(t *testing.T) {
			t.Parallel()
			c := comparison{scenario: scenario, steps: scenario.Steps(t), judge: judge, incumbent: acctest.Tool(t, toolbox.Incumbent())}
			theirs, ours := make([]outcome, len(c.steps)), make([]outcome, len(c.steps))
			// Side by side, since the incumbent mostly sleeps.
			var group sync.WaitGroup
			for i, step := range c.steps {
				group.Go(func() { t.Run("takeover after "+step.Name, func(t *testing.T) { theirs[i] = c.takeOver(t, i) }) })
			}
			group.Go(func() { t.Run("the way back", func(t *testing.T) { c.goBack(t, ours) }) })
			group.Wait()
			for i, step := range c.steps {
				c.compare(t, step, theirs[i], ours[i])
			}
		})
	}
}

type comparison struct {
	scenario  scenarios.Scenario
	steps     []scenarios.Step
	judge     *judge
	incumbent string
}

func (c comparison) name(step scenarios.Step) string { return c.scenario.Name + "/" + step.Name }

// observe notes the server's objects, and then what the incumbent plans.
func (c comparison) observe(t *testing.T, run *scenarios.Run, step scenarios.Step, applied bool) outcome {
	t.Helper()
	o := outcome{applied: applied, objects: run.Rancher.Objects(), server: run.Rancher.Server}
	provider := run.Provider
	run.Provider = c.incumbent
	changes, output, err := run.TryPlan()
	run.Provider, o.plan, o.output = provider, planFindings("back", c.name(step), changes), output
	if err != nil {
		o.plan = []string{"back " + c.name(step) + " error"}
	}
	return o
}

// takeOver has the incumbent apply up to a step. Ours must then plan nothing, carry on to the next step, and destroy.
func (c comparison) takeOver(t *testing.T, last int) outcome {
	t.Helper()
	run := c.scenario.Start(t)
	run.Provider = c.incumbent
	var output string
	var err error
	for _, step := range c.steps[:last+1] {
		run.Enter(step)
		output, err = run.TryApply()
	}
	step := c.steps[last]
	mustFail := c.scenario.Fails[step.Name] != ""
	if err != nil && !mustFail && !c.judge.report(t, "fails "+c.name(step)) {
		t.Log(output)
	}
	theirs := c.observe(t, run, step, err == nil)

	run.Provider = acctest.Binary(t)
	if mustFail {
		return theirs
	}
	// Where the incumbent failed, ours finishes the step.
	next := c.steps[last:min(last+2, len(c.steps))]
	if changes, output := run.Plan(); theirs.applied {
		if next = next[1:]; c.scenario.Unsettled[step.Name] == "" && !c.judge.report(t, planFindings("takeover", c.name(step), changes)...) {
			t.Log(output)
		}
	}
	for _, following := range next {
		if following != step {
			run.Enter(following)
		}
		if c.apply(t, run, following) && c.scenario.Unsettled[following.Name] == "" {
			run.Converged()
		}
	}
	run.Destroy()
	return theirs
}

// apply applies a step with ours, and reports whether it succeeded.
func (c comparison) apply(t *testing.T, run *scenarios.Run, step scenarios.Step) bool {
	t.Helper()
	output, err := run.TryApply()
	if err != nil && c.scenario.Fails[step.Name] == "" {
		t.Fatalf("%s: %v\n%s", step.Name, err, output)
	}
	return err == nil
}

// goBack has ours apply every step, and the incumbent plan after each.
func (c comparison) goBack(t *testing.T, ours []outcome) {
	t.Helper()
	run := c.scenario.Start(t)
	for i, step := range c.steps {
		run.Enter(step)
		if c.apply(t, run, step) {
			ours[i] = c.observe(t, run, step, true)
		}
	}
}

func (c comparison) compare(t *testing.T, step scenarios.Step, theirs, ours outcome) {
	t.Helper()
	if !theirs.applied || !ours.applied {
		return
	}
	more := slices.DeleteFunc(ours.plan, func(finding string) bool { return slices.Contains(theirs.plan, finding) })
	if !c.judge.report(t, more...) {
		t.Log(ours.output)
	}
	var configs strings.Builder
	for _, s := range c.steps {
		configs.WriteString(s.Config)
	}
	a, b := withoutChance(theirs, ours, configs.String()), withoutChance(ours, theirs, configs.String())
	for _, key := range slices.Sorted(maps.Keys(union(a, b))) {
		prefix := fmt.Sprintf("effect %s %s ", c.name(step), key)
		switch {
		case b[key] == nil:
			c.judge.report(t, prefix+"only theirs")
		case a[key] == nil:
			c.judge.report(t, prefix+"only ours")
		default:
			for _, path := range acctest.Differences(a[key], b[key], true) {
				if !c.judge.report(t, prefix+path) {
					t.Logf("theirs %#v, ours %#v", a[key].Get(path), b[key].Get(path))
				}
			}
		}
	}
}

func union(a, b map[string]wire.Object) map[string]wire.Object {
	both := maps.Clone(a)
	maps.Copy(both, b)
	return both
}
