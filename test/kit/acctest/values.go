package acctest

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rancher2/shared/wire"
)

// Values is a configuration, a plan or a state. A block is a list of Values;
// in a configuration one Values will do for a list of one.
type Values = wire.Object

// Unknown is a value that is known only at apply.
const Unknown = "(known after apply)"

// complete gives a configuration what Terraform would: every attribute, and an empty list for each block left out.
func complete(block *tfprotov6.SchemaBlock, config Values) (Values, error) {
	out, rest := Values{}, config.Clone()
	for _, attribute := range block.Attributes {
		out[attribute.Name] = rest[attribute.Name]
		delete(rest, attribute.Name)
	}
	for _, nested := range block.BlockTypes {
		if rest[nested.TypeName] == Unknown {
			// A dynamic block over what is not known yet.
			out[nested.TypeName] = Unknown
			delete(rest, nested.TypeName)
			continue
		}
		given := rest.Objects(nested.TypeName)
		if one := rest.Object(nested.TypeName); one != nil {
			given = []Values{one}
		}
		delete(rest, nested.TypeName)
		list := []any{}
		for _, item := range given {
			completed, err := complete(nested.Block, item)
			if err != nil {
				return nil, err
			}
			list = append(list, map[string]any(completed))
		}
		if out[nested.TypeName] = list; nested.Nesting == tfprotov6.SchemaNestedBlockNestingModeSingle {
			out[nested.TypeName] = append(list, nil)[0]
		}
	}
	for name := range rest {
		return nil, fmt.Errorf("there is no argument or block %q", name)
	}
	return out, nil
}

// propose is Terraform's first guess at a plan: the configuration, with the prior value of what is computed and unset.
func propose(block *tfprotov6.SchemaBlock, prior, config Values) Values {
	out := config.Clone()
	for _, attribute := range block.Attributes {
		if attribute.Computed && out[attribute.Name] == nil {
			out[attribute.Name] = prior[attribute.Name]
		}
		if attribute.WriteOnly {
			out[attribute.Name] = nil
		}
	}
	for _, nested := range block.BlockTypes {
		if nested.Nesting != tfprotov6.SchemaNestedBlockNestingModeList || config[nested.TypeName] == Unknown {
			continue
		}
		list := []any{}
		for i, item := range config.Objects(nested.TypeName) {
			list = append(list, map[string]any(propose(nested.Block, prior.Object(fmt.Sprint(nested.TypeName, ".", i)), item)))
		}
		out[nested.TypeName] = list
	}
	return out
}

// invalidInPlan returns the paths at which a plan breaks Terraform's rule: it holds the configured
// value, or the prior one if neither is null, or anything where a computed attribute is unset.
func invalidInPlan(block *tfprotov6.SchemaBlock, prior, config, planned Values) []string {
	var paths []string
	for _, a := range block.Attributes {
		// The round trip gives a set and an object the form that a plan has for them.
		said := fromTerraform(toTerraform(a.ValueType(), config[a.Name]))
		was, will := prior[a.Name], planned[a.Name]
		if !a.WriteOnly && !wire.SameJSON(will, said) && (said != nil || !a.Computed) && (said == nil || was == nil || !wire.SameJSON(will, was)) {
			paths = append(paths, a.Name)
		}
	}
	for _, nested := range block.BlockTypes {
		name := nested.TypeName
		if len(planned.Objects(name)) != len(config.Objects(name)) || (planned.Object(name) == nil) != (config.Object(name) == nil) {
			paths = append(paths, name)
			continue
		}
		if single := config.Object(name); single != nil {
			for _, path := range invalidInPlan(nested.Block, prior.Object(name), single, planned.Object(name)) {
				paths = append(paths, name+"."+path)
			}
		}
		if nested.Nesting == tfprotov6.SchemaNestedBlockNestingModeSet {
			// Terraform cannot pair the blocks of a set, so it only counts them.
			continue
		}
		for i, item := range config.Objects(name) {
			at := fmt.Sprint(name, ".", i)
			for _, path := range invalidInPlan(nested.Block, prior.Object(at), item, planned.Object(at)) {
				paths = append(paths, at+"."+path)
			}
		}
	}
	return paths
}

func toTerraform(ty tftypes.Type, value any) tftypes.Value {
	if object, isObject := value.(Values); value == nil || isObject && object == nil {
		return tftypes.NewValue(ty, nil)
	}
	if value == Unknown {
		return tftypes.NewValue(ty, tftypes.UnknownValue)
	}
	elements := func(of tftypes.Type) []tftypes.Value {
		list := []tftypes.Value{}
		for _, item := range wire.AsList(value) {
			list = append(list, toTerraform(of, item))
		}
		return list
	}
	entries := map[string]tftypes.Value{}
	switch ty := ty.(type) {
	case tftypes.Object:
		// A sample gives an object as it gives a single block.
		if one := wire.AsList(value); len(one) == 1 {
			value = one[0]
		}
		for name, of := range ty.AttributeTypes {
			entries[name] = toTerraform(of, wire.AsObject(value)[name])
		}
		return tftypes.NewValue(ty, entries)
	case tftypes.Map:
		for key, item := range wire.AsObject(value) {
			entries[key] = toTerraform(ty.ElementType, item)
		}
		return tftypes.NewValue(ty, entries)
	case tftypes.List:
		return tftypes.NewValue(ty, elements(ty.ElementType))
	case tftypes.Set:
		return tftypes.NewValue(ty, elements(ty.ElementType))
	}
	switch text := wire.AsString(value); {
	case ty.Is(tftypes.Number):
		number, _ := new(big.Float).SetString(text)
		return tftypes.NewValue(ty, number)
	case ty.Is(tftypes.Bool):
		return tftypes.NewValue(ty, text == "true")
	default:
		return tftypes.NewValue(ty, text)
	}
}

func fromTerraform(value tftypes.Value) any {
	if !value.IsKnown() {
		return Unknown
	}
	var (
		entries map[string]tftypes.Value
		items   []tftypes.Value
		number  big.Float
		flag    bool
		text    string
	)
	switch {
	case value.IsNull():
		return nil
	case value.As(&entries) == nil:
		out := map[string]any{}
		for key, item := range entries {
			out[key] = fromTerraform(item)
		}
		return out
	case value.As(&items) == nil:
		if value.Type().Is(tftypes.Set{}) {
			slices.SortFunc(items, func(a, b tftypes.Value) int { return slices.Compare([]byte(a.String()), []byte(b.String())) })
		}
		out := []any{}
		for _, item := range items {
			out = append(out, fromTerraform(item))
		}
		return out
	case value.As(&number) == nil:
		n, _ := number.Float64()
		if number.IsInt() {
			return int(n)
		}
		return n
	case value.As(&flag) == nil:
		return flag
	}
	_ = value.As(&text)
	return text
}

// Differences returns the dotted paths at which two values differ, sorted.
// With lenient set, null equals any empty value.
func Differences(a, b any, lenient bool) []string {
	paths := differences("", a, b, lenient)
	slices.Sort(paths)
	return paths
}

func differences(path string, a, b any, lenient bool) []string {
	at := func(step any) string {
		if path == "" {
			return fmt.Sprint(step)
		}
		return fmt.Sprint(path, ".", step)
	}
	var paths []string
	x, y := wire.AsObject(a), wire.AsObject(b)
	xs, ys := wire.AsList(a), wire.AsList(b)
	switch {
	case x != nil && y != nil, lenient && (x != nil && b == nil || y != nil && a == nil):
		for key := range x {
			paths = append(paths, differences(at(key), x[key], y[key], lenient)...)
		}
		for key := range y {
			if _, seen := x[key]; !seen {
				paths = append(paths, differences(at(key), nil, y[key], lenient)...)
			}
		}
	case len(xs) > 0 && len(xs) == len(ys):
		for i := range xs {
			paths = append(paths, differences(at(i), xs[i], ys[i], lenient)...)
		}
	case lenient && wire.IsZero(a) && wire.IsZero(b), wire.SameJSON(a, b):
	default:
		paths = []string{path}
	}
	return paths
}
