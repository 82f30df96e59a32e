package properties_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
)

// trial is one walk of one sample, on a stand-in of its own.
type trial struct {
	samples.Walk
	fields   mapping.Object
	rancher  *acctest.Rancher
	instance *acctest.Resource
	v3       bool
}

// everyWalk tries the SDK's declarations, those of the ported types too.
func everyWalk(t *testing.T, try func(*testing.T, trial)) {
	t.Helper()
	walksOf(t, samples.All(), "all", try)
}

// everyWalkAndPort tries the ports as well.
func everyWalkAndPort(t *testing.T, try func(*testing.T, trial)) {
	t.Helper()
	everyWalk(t, try)
	t.Run("ports", func(t *testing.T) {
		t.Parallel()
		walksOf(t, slices.DeleteFunc(samples.All(), func(s samples.Sample) bool { return catalog.Of(s.Type) != catalog.Ported }), "", try)
	})
}

func walksOf(t *testing.T, some []samples.Sample, switchPosition string, try func(*testing.T, trial)) {
	t.Helper()
	for _, sample := range some {
		for n := range sample.Walks() {
			t.Run(fmt.Sprintf("%s/%d", sample.Name(), n), func(t *testing.T) {
				t.Parallel()
				rancher, def := sample.StandIn(t).WithEnv(catalog.Switch, switchPosition), sample.Definition
				provider := rancher.Provider()
				v3 := def.OnV3()
				try(t, trial{sample.Walk(t, rancher, provider, n), def.Fields, rancher, provider.Resource(sample.Type), v3})
			})
		}
	}
}

// rewrite returns a configuration with each of its values, other than a block, replaced.
func rewrite(object mapping.Object, config acctest.Values, with func(mapping.Field, any) any) acctest.Values {
	config = config.Clone()
	for name, value := range config {
		if object[name].Kind != mapping.KindBlock {
			config[name] = with(object[name], value)
			continue
		}
		for i, block := range config.Objects(name) {
			wire.AsList(value)[i] = map[string]any(rewrite(object[name].Fields, block, with))
		}
	}
	return config
}

// eachText is rewrite for every string, those in lists and maps too.
func eachText(object mapping.Object, config acctest.Values, with func(mapping.Field, string) any) acctest.Values {
	var edit func(f mapping.Field, value any) any
	edit = func(f mapping.Field, value any) any {
		for i, item := range wire.AsList(value) {
			wire.AsList(value)[i] = edit(f, item)
		}
		for key, item := range wire.AsObject(value) {
			wire.AsObject(value)[key] = edit(f, item)
		}
		if text, isText := value.(string); isText {
			return with(f, text)
		}
		return value
	}
	return rewrite(object, config, edit)
}

// What a heredoc or a file adds to a value, the letter case of one from a fixed set, and a null in a map change nothing.
func TestInputAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	everyWalkAndPort(t, func(t *testing.T, tr trial) {
		untidy := func(config acctest.Values) acctest.Values {
			return eachText(tr.fields, config, func(f mapping.Field, text string) any {
				if len(f.OneOf) > 0 {
					text = strings.ToUpper(text)
				}
				// Kubernetes stores a document, and a map of the user's own data, as it is written.
				document := f.Form.Same != nil && len(f.AllRules()) == 0
				if (document || f.Kind == mapping.KindMap) && (!tr.v3 || f.Local) || text == "" {
					return text
				}
				return "  " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\r\n  ") + "\r\n"
			})
		}
		clean := tr.Config(samples.Set)
		config := untidy(clean)
		tr.instance.Apply(rewrite(tr.fields, config, func(_ mapping.Field, value any) any {
			if entries := wire.AsObject(value); entries != nil {
				entries["unset"] = nil
			}
			return value
		}))
		tr.rancher.Settle()
		stored := everything(t, tr.rancher)
		if at := strings.Index(stored, `\r\n`); at >= 0 {
			t.Errorf("Rancher holds a heredoc's space: %s", stored[at-60:at])
		}
		// What refers to an attribute was planned with the configured text.
		compare(t, tr.fields, "", config, tr.instance.State, stored)
		tr.instance.Converged(config)
		acctest.Equal(t, "the plan for clean input", tr.instance.Plan(clean).Changed, nil)

		tr.instance.Apply(tr.Config(samples.Changed))
		acctest.Equal(t, "the plan over a clean state", tr.instance.Plan(untidy(tr.Config(samples.Changed))).Changed, nil)
	})
}

// The ports of v3 types take free text with space around it, as their twins do.
func TestPortsTakeTextAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	for _, sample := range samples.All() {
		def := sample.Definition
		if catalog.Of(def.Name) != catalog.Ported || !def.OnV3() {
			continue
		}
		t.Run(sample.Name(), func(t *testing.T) {
			t.Parallel()
			rancher := sample.StandIn(t)
			provider := rancher.Provider()
			clean := sample.Walk(t, rancher, provider, 0).Config(samples.Set)
			config := eachText(def.Fields, clean, func(f mapping.Field, text string) any {
				if len(f.AllRules()) > 0 || f.Required {
					return text
				}
				return " " + text + "\n"
			})
			instance := provider.Create(def.Name, config)
			rancher.Settle()
			instance.Converged(config)
		})
	}
}

// What somebody else changes or removes is put back. An import shows that: it lacks only what
// Rancher never returns, and one update in place supplies that.
func TestDriftIsUndoneAndAnImportConverges(t *testing.T) {
	t.Parallel()
	everyWalk(t, func(t *testing.T, tr trial) {
		config := tr.Config(samples.Set)
		if tr.instance.Apply(config); tr.instance.Type == "rancher2_custom_user_token" || tr.instance.Type == "rancher2_user" {
			// One's import id holds a secret, and the other takes a cleared must_change_password for the user's own doing.
			return
		}
		var imported *acctest.Resource
		for _, stage := range []samples.Stage{samples.Changed, samples.Least} {
			tr.rancher.Settle()
			other := *tr.instance
			other.Apply(tr.Config(stage))
			tr.rancher.Settle()
			tr.instance.Refresh()
			tr.instance.Apply(config)
			tr.rancher.Settle()

			imported = tr.instance.Provider.Import(tr.instance.Type, tr.ImportID(tr.instance.State))
			plan := imported.Plan(config)
			changed := slices.DeleteFunc(acctest.Differences(imported.State, plan.Planned, true), func(path string) bool { return samples.Unread(tr.fields, path) })
			if plan.Action == acctest.Replace || len(changed) > 0 {
				t.Errorf("after a drift to the stage %s, the plan of an import is %s, for %v", stage, plan.Action, changed)
			}
		}
		imported.Apply(config)
		imported.Converged(config)
	})
}

// A value, an element or a dynamic block that another resource has yet to give is no error, and is planned as unknown.
func TestUnknownStaysUnknown(t *testing.T) {
	t.Parallel()
	everyWalk(t, func(t *testing.T, tr trial) {
		config := tr.Config(samples.Changed)
		dynamicBlocks := config.Clone()
		for name := range config {
			if tr.fields[name].Kind == mapping.KindBlock {
				dynamicBlocks[name] = acctest.Unknown
			}
		}
		values := rewrite(tr.fields, config, func(mapping.Field, any) any { return acctest.Unknown })
		tr.instance.Plan(values)
		tr.instance.Plan(dynamicBlocks)

		tr.instance.Apply(tr.Config(samples.Set))
		tr.instance.Apply(config)
		tr.instance.Plan(eachText(tr.fields, config, func(mapping.Field, string) any { return acctest.Unknown }))
		// The SDK takes an unknown value in a block for its zero, which is what these are in the state.
		booleans := rewrite(tr.fields, config, func(_ mapping.Field, value any) any {
			if value == false {
				return acctest.Unknown
			}
			return value
		})
		for _, unknown := range []acctest.Values{values, booleans, dynamicBlocks} {
			planned := tr.instance.Plan(unknown).Planned
			for _, path := range acctest.Differences(unknown, config, false) {
				if name, rest, _ := strings.Cut(path, ".0."); tr.fields[name].AsObject && rest != "" {
					// A sample gives an object as a list of one, and a plan does not.
					path = name + "." + rest
				}
				// The elements of a set have no fixed place.
				if name, rest, _ := strings.Cut(path, "."); !isUnknown(planned, path) && (rest == "" || !tr.fields[name].Set) {
					t.Errorf("%s is planned as %v", path, planned.Get(path))
				}
			}
		}
	})
}

// isUnknown reports whether a value is unknown, or lies in a block that is.
func isUnknown(plan acctest.Values, path string) bool {
	last := strings.LastIndexByte(path, '.')
	return plan.Get(path) == acctest.Unknown || last >= 0 && isUnknown(plan, path[:last])
}
