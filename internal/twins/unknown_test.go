package twins_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/acctest"
	"terraform-provider-rancher2/internal/samples"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

const twice = "may have to be run twice"

// eachWalk runs a subtest for each walk of each port, on the framework half.
func eachWalk(t *testing.T, test func(t *testing.T, def resource.Definition, p *acctest.Provider, walk samples.Walk)) {
	t.Helper()
	all := samples.All()
	eachPort(t, func(t *testing.T, def resource.Definition) {
		for _, sample := range all {
			for n := 0; sample.Type == def.Name && n < sample.Walks(); n++ {
				rancher := sample.StandIn(t)
				p := rancher.Provider()
				test(t, def, p, sample.Walk(t, rancher, p, n))
			}
		}
	})
}

// withOneUnknown returns a copy of a value for each of its parts, with that part unknown.
func withOneUnknown(value any) map[string]any {
	variants := map[string]any{}
	within := func(step, part any, rebuild func(any) any) {
		// A block cannot be unknown unless all its kind are, and the driver takes blocks as known.
		if len(shared.AsList(part)) == 0 || shared.AsObject(shared.AsList(part)[0]) == nil {
			if _, inList := step.(int); !inList || shared.AsObject(part) == nil {
				variants[fmt.Sprint(step)] = rebuild(acctest.Unknown)
			}
		}
		for path, variant := range withOneUnknown(part) {
			variants[fmt.Sprint(step, ".", path)] = rebuild(variant)
		}
	}
	for key, part := range shared.AsObject(value) {
		within(key, part, func(other any) any {
			object := shared.AsObject(value).Clone()
			object[key] = other
			return object
		})
	}
	for i, part := range shared.AsList(value) {
		within(i, part, func(other any) any {
			list := append([]any{}, shared.AsList(value)...)
			list[i] = other
			return list
		})
	}
	return variants
}

// contradictions is where Terraform would refuse the plan at apply, after the first one.
func contradictions(first, second acctest.Plan) []string {
	if first.Action == acctest.Replace {
		return nil
	} else if second.Action == acctest.Replace {
		return []string{"the action"}
	}
	var paths []string
	for _, path := range acctest.Differences(first.Planned, second.Planned, false) {
		if flat(first.Planned, path) != acctest.Unknown {
			paths = append(paths, path)
		}
	}
	return paths
}

// Terraform plans again at apply. The second plan must agree with the first, or the first must have warned.
func TestAValueThatIsUnknownUntilApply(t *testing.T) {
	t.Parallel()
	eachWalk(t, func(t *testing.T, def resource.Definition, p *acctest.Provider, walk samples.Walk) {
		instance := p.Resource(def.Name)
		check := func(config acctest.Values) {
			second := instance.Plan(config)
			for path, variant := range withOneUnknown(config) {
				first := instance.Plan(shared.AsObject(variant))
				found, warned := contradictions(first, second), strings.Contains(first.Diagnostics.Warnings(), twice)
				inKeys := strings.HasPrefix(path, "labels.") || strings.HasPrefix(path, "annotations.")
				if len(found) > 0 != warned || warned && !inKeys {
					t.Errorf("with %s unknown, the plans differ in %v, and the warnings are %q", path, found, first.Diagnostics.Warnings())
				}
			}
		}
		for _, stage := range []samples.Stage{samples.Set, samples.Least} {
			instance.Apply(walk.Config(stage))
			instance.Refresh()
			check(walk.Config(stage))
		}
		instance = p.Load(def.Name, def.SchemaVersion, withoutDefaults(def, instance.State, walk.Config(samples.Least)))
		check(walk.Config(samples.Least))
	})
}

func TestReorderedBlocksWriteNothing(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	a, b := acctest.Values{"address": "a.test", "username": "me", "password": "secret"}, acctest.Values{"address": "b.test"}
	config := acctest.Values{"project_id": samples.DefaultProject(t, r), "name": "pull", "registries": []acctest.Values{b, a}}
	registry := r.Provider().Create("rancher2_registry", config)
	registry.Refresh()
	unknown := acctest.With(a, "password", acctest.Unknown)
	acctest.Equal(t, "the warnings in the same order", registry.Plan(acctest.With(config, "registries", []acctest.Values{b, unknown})).Diagnostics.Warnings(), "")
	acctest.Contains(t, registry.Plan(acctest.With(config, "registries", []acctest.Values{unknown, b})).Diagnostics.Warnings(), twice, "order")
	acctest.Equal(t, "the requests", len(r.During(func() { registry.Apply(acctest.With(config, "registries", []acctest.Values{a, b})) })), 0)
}
