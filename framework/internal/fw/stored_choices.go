package fw

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/wire"
)

// The framework runs a schema's plan modifiers before Stored.ModifyPlan, which makes the plan anew.
// This file carries what those modifiers chose over into the new plan.

// choice is a value that the framework planned for an attribute that has a plan modifier.
type choice struct {
	// path has indexes, as in "rules.0.verb".
	path  string
	value any
}

func hasPlanModifier(fields mapping.Object) bool {
	for _, f := range fields {
		if f.HasPlanModifier || hasPlanModifier(f.Fields) {
			return true
		}
	}
	return false
}

// choices finds where the framework's plan, for an attribute with a modifier, is not simply what was proposed.
func (d described) choices(prior, proposed, modified mapping.Raw) []choice {
	var found []choice
	var walk func(fields mapping.Object, dotted, at string, inModifiedBlock bool)
	walk = func(fields mapping.Object, dotted, at string, inModifiedBlock bool) {
		for name, f := range fields {
			path, hasModifier := at+name, f.HasPlanModifier || inModifiedBlock
			value := modified.Get(path)
			switch {
			case d.attributes[dotted+name] != nil:
				if hasModifier && !reflect.DeepEqual(value, proposed.Get(path)) {
					found = append(found, choice{path, value})
				}
			case f.Set:
				// All that Terraform lets a modifier do to a set of blocks is to keep it as it was.
				if hasModifier && reflect.DeepEqual(value, prior.Get(path)) {
					found = append(found, choice{path, value})
				}
			default:
				for i := range wire.AsList(value) {
					walk(f.Fields, dotted+name+".", fmt.Sprint(path, ".", i, "."), hasModifier)
				}
			}
		}
	}
	walk(d.Fields, "", "", false)
	return found
}

// withChoices returns a copy of a plan that has the modifiers' choices in it.
func (d described) withChoices(plan, proposed mapping.Raw, chosen []choice) mapping.Raw {
	plan = plan.Clone()
	// The framework makes computed attributes unknown whenever the configuration's text differs from the state's.
	// So a plan with such a choice stores the configured spellings, or every later plan would be an update too.
	if slices.ContainsFunc(chosen, func(c choice) bool { return !mapping.Known(c.value) }) {
		planned, configured := d.Fields.Values(plan), d.Fields.Values(proposed)
		for name, value := range proposed.Clone() {
			if _, isField := d.Fields[name]; isField && d.Fields.Equal(name, planned, configured) {
				plan[name] = value
			}
		}
	}
	for _, c := range chosen {
		holder, name := plan, c.path
		if dot := strings.LastIndexByte(c.path, '.'); dot >= 0 {
			holder, name = plan.Object(c.path[:dot]), c.path[dot+1:]
		}
		if holder != nil {
			holder[name] = c.value
		}
	}
	return plan
}
