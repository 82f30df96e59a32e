package compat_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
	"terraform-provider-rancher2/test/kit/scenarios"
)

// release is the schema of one of the incumbent's later releases, of which there is no binary to run. 15 has all
// that newer.jsonl lists. 14 lies between that and 13, so it is taken with the additions and none of the removals.
type release struct {
	name string
	// entries are by path.
	entries map[string]wire.Object
	// changed are the resources that differ from 13's.
	changed []string
}

func releases(t *testing.T) []release {
	t.Helper()
	all := []release{{name: "14", entries: map[string]wire.Object{}}, {name: "15", entries: map[string]wire.Object{}}}
	for _, entry := range contractLines(t) {
		path, change := entry.String("path"), entry.String("change")
		root, _ := splitType(path)
		for i := range all {
			r := &all[i]
			if change != "" && !strings.HasPrefix(root, "data.") && root != "provider" && !slices.Contains(r.changed, root) {
				r.changed = append(r.changed, root)
			}
			switch {
			case change == "", change == "added", change == "changed" && r.name == "15":
				r.entries[path] = entry
			case change == "removed" && r.name == "15":
				delete(r.entries, path)
			}
		}
	}
	return all
}

func (r release) version(typeName string) int { return r.entries[typeName].Int("schema_version") }

// cut returns a state or a configuration without what the release lacks.
func (r release) cut(path string, values wire.Object) wire.Object {
	kept := values.Clone()
	for name := range kept {
		switch entry := r.entries[path+"."+name]; {
		case !strings.Contains(path, ".") && (name == "id" || name == "timeouts"):
		case entry == nil:
			delete(kept, name)
		case entry.String("of") == "object" && kept.Object(name) != nil:
			kept.Set(name, r.cut(path+"."+name, kept.Object(name)))
		case entry.String("of") == "object" && kept[name] != nil:
			var blocks []wire.Object
			for _, block := range kept.Objects(name) {
				blocks = append(blocks, r.cut(path+"."+name, block))
			}
			kept.Set(name, blocks)
		}
	}
	return kept
}

// reshape returns a state of 13's as the release would hold it: an attribute that it adds has its default, or is empty.
func (r release) reshape(typeName string, state wire.Object) wire.Object {
	state = r.cut(typeName, state)
	for path, entry := range r.entries {
		root, rest := splitType(path)
		if root != typeName || len(rest) == 0 || entry["change"] != "added" {
			continue
		}
		holders := []wire.Object{state}
		for _, name := range rest[:len(rest)-1] {
			var inner []wire.Object
			for _, holder := range holders {
				inner = append(inner, holder.Objects(name)...)
			}
			holders = inner
		}
		value := entry["default"]
		if value == nil {
			value = map[string]any{"string": "", "bool": false, "int": 0, "list": []any{}, "set": []any{}, "map": map[string]any{}}[entry.String("type")]
		}
		for _, holder := range holders {
			holder.Set(rest[len(rest)-1], value)
		}
	}
	return state
}

func opensWhole(t *testing.T, p *acctest.Provider, what, typeName string, version int, stored wire.Object) *acctest.Resource {
	t.Helper()
	opened := p.Load(typeName, version, stored)
	for _, changed := range acctest.Differences(stored, opened.State, true) {
		if stored.Get(changed) != nil {
			t.Errorf("%s: %s was %v, and is %v", what, changed, stored.Get(changed), opened.State.Get(changed))
		}
	}
	return opened
}

// Each type that has changed since 13, with every argument that the release has.
func TestStateOfALaterReleaseOpensWholeAndPlansNothing(t *testing.T) {
	t.Parallel()
	for _, r := range releases(t) {
		for _, typeName := range r.changed {
			own := slices.DeleteFunc(samples.All(), func(s samples.Sample) bool { return s.Type != typeName })
			// None can be created any more, and 15 has none.
			if len(own) == 0 && typeName != "rancher2_node_pool" {
				t.Errorf("%s has no sample", typeName)
			}
			for _, sample := range own {
				for n := range sample.Walks() {
					t.Run(fmt.Sprint(r.name, "/", sample.Name(), "/", n), func(t *testing.T) {
						t.Parallel()
						r.takeOver(t, sample, n)
					})
				}
			}
		}
	}
}

func (r release) takeOver(t *testing.T, sample samples.Sample, n int) {
	t.Helper()
	rancher := sample.StandIn(t)
	p := rancher.Provider()
	whole := sample.Walk(t, rancher, p, n).Config(samples.Set)
	if whole["custom_config"] != nil || whole["custom_credential_config"] != nil {
		// This walk is of a block that only this provider has.
		return
	}
	config := r.cut(sample.Type, whole)
	stored := r.cut(sample.Type, p.Create(sample.Type, config).State)
	rancher.Settle()
	opened := opensWhole(t, p, "the state", sample.Type, r.version(sample.Type), stored)
	acctest.Equal(t, "what a plan with no refresh changes", opened.Plan(config).Changed, nil)
	opened.Converged(config)
}

// The same for what the incumbent stored on a real Rancher.
func TestRecordedStateInALaterShapePlansNothing(t *testing.T) {
	t.Parallel()
	judge := newJudge(t)
	p, _ := acctest.Configure(t, nil, nil)
	for _, r := range releases(t) {
		for _, scenario := range scenarios.All(t) {
			t.Run(r.name+"/"+scenario.Name, func(t *testing.T) {
				t.Parallel()
				for _, step := range scenario.Steps(t) {
					path := filepath.Join(scenarios.Dir(t), scenario.Name, step.Name+".tfstate")
					if _, err := os.Stat(path); os.IsNotExist(err) {
						continue
					}
					state := readState(t, path)
					// The CLI is slow, and 14's shape is within 15's but for what 13's has too.
					if !r.reshapeFile(t, p, state) || r.name != "15" || !plansAlone(scenario, step) {
						continue
					}
					text, err := json.Marshal(state)
					acctest.Must(t, err)
					workspace := acctest.StandIn(t).Workspace()
					workspace.Config(step.Config).WriteFile("terraform.tfstate", string(text))
					changes, output := workspace.Plan("-refresh=false")
					if !judge.report(t, planFindings("recorded", scenario.Name+"/"+step.Name, changes)...) {
						t.Log(output)
					}
				}
			})
		}
	}
}

// reshapeFile also checks that each instance opens whole, and reports whether there was any to reshape.
func (r release) reshapeFile(t *testing.T, p *acctest.Provider, file wire.Object) (found bool) {
	t.Helper()
	for _, block := range file.Objects("resources") {
		typeName := block.String("type")
		if block.String("mode") != "managed" || !slices.Contains(r.changed, typeName) || r.entries[typeName] == nil {
			continue
		}
		for _, instance := range block.Objects("instances") {
			instance["attributes"], instance["schema_version"], found = r.reshape(typeName, instance.Object("attributes")), r.version(typeName), true
			opensWhole(t, p, typeName+"."+block.String("name"), typeName, r.version(typeName), instance.Object("attributes"))
		}
	}
	return found
}
