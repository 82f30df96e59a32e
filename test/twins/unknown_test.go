package twins_test

import (
	"fmt"
	"testing"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
)

// eachWalk runs a subtest for each walk of each port, on the framework half.
func eachWalk(t *testing.T, test func(t *testing.T, def lifecycle.Type, p *acctest.Provider, walk samples.Walk)) {
	t.Helper()
	all := samples.All()
	eachPort(t, func(t *testing.T, def lifecycle.Type) {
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
		if len(wire.AsList(part)) == 0 || wire.AsObject(wire.AsList(part)[0]) == nil {
			if _, inList := step.(int); !inList || wire.AsObject(part) == nil {
				variants[fmt.Sprint(step)] = rebuild(acctest.Unknown)
			}
		}
		for path, variant := range withOneUnknown(part) {
			variants[fmt.Sprint(step, ".", path)] = rebuild(variant)
		}
	}
	for key, part := range wire.AsObject(value) {
		within(key, part, func(other any) any {
			object := wire.AsObject(value).Clone()
			object[key] = other
			return object
		})
	}
	for i, part := range wire.AsList(value) {
		within(i, part, func(other any) any {
			list := append([]any{}, wire.AsList(value)...)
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

// Terraform plans again at apply. The second plan must agree with the first.
func TestAValueThatIsUnknownUntilApply(t *testing.T) {
	t.Parallel()
	eachWalk(t, func(t *testing.T, def lifecycle.Type, p *acctest.Provider, walk samples.Walk) {
		instance := p.Resource(def.Name)
		check := func(config acctest.Values) {
			second := instance.Plan(config)
			for path, variant := range withOneUnknown(config) {
				if found := contradictions(instance.Plan(wire.AsObject(variant)), second); len(found) > 0 {
					t.Errorf("with %s unknown, the plans differ in %v", path, found)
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
	second := registry.Plan(acctest.With(config, "registries", []acctest.Values{a, b}))
	acctest.Equal(t, "the plan in another order", second.Action, acctest.NoOp)
	first := registry.Plan(acctest.With(config, "registries", []acctest.Values{unknown, b}))
	acctest.Equal(t, "where the plans differ", len(contradictions(first, second)), 0)
	acctest.Equal(t, "the requests", len(r.During(func() { registry.Apply(acctest.With(config, "registries", []acctest.Values{a, b})) })), 0)
}

// The CLI itself judges: a label comes from a resource that is being replaced, and turns out the same.
func TestAccAnUnknownLabelThatTurnsOutUnchanged(t *testing.T) {
	t.Parallel()
	const config = `
resource "terraform_data" "source" {
  input            = "same"
  triggers_replace = %d
}
resource "rancher2_user" "port" {
  username = %q
  password = "a-password-for-the-user"
  labels   = { from = terraform_data.source.output, team = %q }
}`
	w, name := acctest.Any(t).Workspace(), acctest.Name("unknown")
	for i, team := range []string{"a", "a", "b"} {
		w.Config(fmt.Sprintf(config, i, name, team)).Apply()
		acctest.Equal(t, "the team", w.State()["rancher2_user.port"].StringMap("labels")["team"], team)
	}
	w.Converged()
	w.Destroy()
}
