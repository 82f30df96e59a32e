package mapping

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Problem is a diagnostic of either half: an error, unless it is a warning.
type Problem struct {
	Warning bool
	// Path is that of the attribute, if there is one, such as "a.0.b".
	Path            string
	Summary, Detail string
}

// Problems are the diagnostics of one call.
type Problems []Problem

// Errorf returns one error that has a summary and no detail.
func Errorf(format string, args ...any) Problems {
	return Problems{{Summary: fmt.Sprintf(format, args...)}}
}

// Failed reports whether there is an error among the problems.
func (all Problems) Failed() bool {
	return slices.ContainsFunc(all, func(p Problem) bool { return !p.Warning })
}

// CheckValues checks each value of a configuration against its field's rules. An unknown value passes, since Terraform
// validates again once the value is known.
func (o Object) CheckValues(config Values) Problems {
	return o.check(config, "", func(o Object, name string, config Values) Problems {
		err := o[name].validate(config[name])
		if err == nil {
			return nil
		}
		return Problems{o.invalid(name, config, err)}
	})
}

func (o Object) invalid(name string, config Values, err error) Problem {
	// A rule may quote the value.
	hiding := rest.WithSecrets(context.Background(), Object{name: o[name]}.Secrets(config)...)
	return Problem{
		Path: name, Summary: "Invalid " + name, Detail: fmt.Sprintf("%s %s.", name, rest.Redact(hiding, err.Error())),
	}
}

// CheckShape finds the blocks of a configuration that Rancher has no room for, and each write-only argument that
// conflicts with its original or lacks its version.
func (o Object) CheckShape(config Values) Problems {
	return append(o.checkRequired(config, ""), o.check(config, "", func(o Object, name string, config Values) Problems {
		if o[name].Kind == KindBlock {
			return o[name].checkRoom(name, blocks(config[name]))
		}
		if detail := o.checkWriteOnly(name, config); detail != "" {
			problem := Problem{Path: name, Summary: "Invalid " + name, Detail: detail}
			if o[name].WriteOnly {
				// Terraform prints the source of the attribute that an error points to, which may hold the secret.
				problem.Path = ""
			}
			return Problems{problem}
		}
		return nil
	})...)
}

// check runs a test on each known value, including the values in blocks.
func (o Object) check(
	config Values, prefix string, test func(o Object, name string, config Values) Problems,
) (all Problems) {
	for _, name := range o.Names() {
		if config[name] == nil || config[name] == (Unknown{}) {
			continue
		}
		found := test(o, name, config)
		for i, block := range blocks(config[name]) {
			found = append(found, o[name].Fields.check(block, fmt.Sprint(name, ".", i, "."), test)...)
		}
		for _, problem := range found {
			if o[name].Set {
				// A path cannot lead into a set.
				problem.Path = name
			}
			problem.Path = strings.TrimSuffix(prefix+problem.Path, ".")
			all = append(all, problem)
		}
	}
	return all
}

// AllRules returns every rule that the field's strings must pass.
func (f Field) AllRules() []check.Rule {
	if len(f.OneOf) == 0 {
		return f.Rules
	}
	return append(slices.Clone(f.Rules), check.OneOf(f.OneOf))
}

func (f Field) validate(value any) error {
	if f.Kind == KindBlock {
		return nil
	}
	if n, isInt := value.(int); isInt && f.Range != nil {
		return check.Between(n, f.Range[0], f.Range[1])
	}
	entries := wire.AsObject(value)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if err := f.validate(entries[key]); err != nil {
			return fmt.Errorf("at key %q %w", key, err)
		}
	}
	for i, item := range wire.AsList(value) {
		if err := f.validate(item); err != nil {
			return fmt.Errorf("at index %d %w", i, err)
		}
	}
	if s, isText := value.(string); isText {
		return check.All(s, f.AllRules()...)
	}
	return nil
}

func (f Field) checkRoom(name string, all []Values) (found Problems) {
	if f.Shape == ShapeOne && len(all) > 1 && !f.Single {
		found = Problems{{
			Warning: true, Path: name, Summary: fmt.Sprintf("Only the %s %s block counts", f.countingBlock(), name),
			Detail: fmt.Sprintf("There are %d %s blocks, and Rancher holds one. "+
				"The %s is sent and the others are ignored: merge them into one.", len(all), name, f.countingBlock()),
		}}
	}
	seen := map[string]bool{}
	for i, block := range all {
		key, known := block[f.Key].(string)
		if known && seen[key] {
			detail := fmt.Sprintf("Two %s blocks have the %s %q, and Rancher holds one for each: merge them.",
				name, f.Key, key)
			if f.LastCounts {
				detail += " The last one counts."
			}
			found = append(found, Problem{
				Warning: f.LastCounts,
				Path:    fmt.Sprint(name, ".", i),
				Summary: "Duplicate " + name + " block",
				Detail:  detail,
			})
		}
		seen[key] = seen[key] || known
	}
	return found
}
