package fields

import (
	"fmt"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/gocty"

	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/shared"
)

// removed stands in planned values for blocks that are all to go, since no block there leaves them to Rancher.
type removed struct{}

// place names a block in a record: by its key, since its position may change.
func (f Field) place(path string, block Values, position int) string {
	if f.spec.Key != "" {
		return fmt.Sprintf("%s[%q].", path, block.String(f.spec.Key))
	}
	return fmt.Sprintf("%s[%d].", path, position)
}

// Configured returns what a record of applying this configuration holds.
func (o Object) Configured(config Values) applied.Config {
	c := applied.Config{Keys: map[string]map[string]string{}, Arguments: o.clearables("", config)}
	for name, f := range o {
		if f.spec.Metadata {
			c.Keys[name] = config.StringMap(name)
		}
	}
	return c
}

func (o Object) clearables(prefix string, config Values) []string {
	var paths []string
	for name, f := range o {
		if f.spec.Clearable && !shared.IsZero(config[name]) {
			paths = append(paths, prefix+name)
		}
		if f.spec.Kind == KindBlock {
			for i, block := range blocks(config[name]) {
				paths = append(paths, f.spec.Fields.clearables(f.place(prefix+name, block, i), block)...)
			}
		}
	}
	return paths
}

// Inherit gives the record the keys of a state that was written without one.
func (o Object) Inherit(state Values, record *applied.Record) {
	for name, f := range o {
		if f.spec.Metadata {
			record.Inherit(name, state.StringMap(name))
		}
	}
}

// removal is an argument or a block that the last apply set, and that is now left out or empty.
type removal struct {
	path cty.Path
	// holder is the dotted path of the block that it is in, with a last dot.
	holder, name string
	// mark is its value in planned values.
	mark any
}

func (o Object) removals(at removal, prefix string, prior, now Values, record *applied.Record) []removal {
	var found []removal
	for name, f := range o {
		path := slices.Clone(at.path).GetAttr(name)
		// Modules pass "" for "no opinion", which the incumbent ignores wherever it has the argument.
		ours := record.Has(prefix+name) || f.spec.Since != "" && now[name] == ""
		if f.spec.Clearable && ours && (shared.IsZero(now[name]) || now[name] == f.spec.ServerDefault) && !f.equal(prior[name], f.spec.ServerDefault) {
			found = append(found, removal{path, at.holder, name, f.mark(prefix+name, prior[name], record)})
		}
		if f.spec.Kind != KindBlock {
			continue
		}
		for i, block := range blocks(now[name]) {
			inner := removal{path: slices.Clone(path).IndexInt(i), holder: fmt.Sprint(at.holder, name, ".", i, ".")}
			before := f.counterpart(blocks(prior[name]), block, i)
			found = append(found, f.spec.Fields.removals(inner, f.place(prefix+name, block, i), before, block, record)...)
		}
	}
	return found
}

func (f Field) mark(path string, prior any, record *applied.Record) any {
	switch {
	case f.spec.ServerDefault != nil:
		return f.spec.ServerDefault
	case f.spec.Kind != KindBlock:
		return f.zero()
	case !f.spec.Shared:
		return removed{}
	}
	// Its object stays, and loses what was applied in it.
	emptied := map[string]any{}
	for name, inner := range f.spec.Fields {
		if inner.spec.Default == true {
			emptied[name] = false
		}
	}
	for _, inner := range f.spec.Fields.removals(removal{}, f.place(path, nil, 0), blocks(prior)[0], nil, record) {
		emptied[inner.name] = inner.mark
	}
	return []any{emptied}
}

// PlanRemovals empties what has left the configuration, which the SDK keeps because it is computed.
func (o Object) PlanRemovals(prior, config, planned cty.Value, record *applied.Record) cty.Value {
	found := o.removals(removal{}, "", o.Values(prior), o.Values(config), record)
	if len(found) == 0 {
		return planned
	}
	planned, _ = cty.Transform(planned, func(path cty.Path, value cty.Value) (cty.Value, error) {
		i := slices.IndexFunc(found, func(r removal) bool { return r.path.Equals(path) })
		switch ty := value.Type(); {
		case i < 0:
			return value, nil
		case ty.IsListType():
			return cty.ListValEmpty(ty.ElementType()), nil
		case ty.IsSetType():
			return cty.SetValEmpty(ty.ElementType()), nil
		default:
			return gocty.ToCtyValue(found[i].mark, ty)
		}
	}) // A field's zero and its default have its type.
	return o.WithVolatileUnknown(planned)
}

// WithVolatileUnknown completes the plan of an update that the SDK did not see.
func (o Object) WithVolatileUnknown(planned cty.Value) cty.Value {
	attributes := planned.AsValueMap()
	for name, f := range o {
		if f.spec.Volatile {
			attributes[name] = cty.UnknownVal(attributes[name].Type())
		}
	}
	return cty.ObjectVal(attributes)
}

// MarkRemovals puts the plan's removals into the values to apply. It goes by the plan, in which ignore_changes has had its say.
func (o Object) MarkRemovals(prior, plan, toApply Values, record *applied.Record) {
	for _, r := range o.removals(removal{}, "", prior, plan, record) {
		holder := toApply
		if r.holder != "" {
			holder = toApply.Object(r.holder[:len(r.holder)-1])
		}
		if holder != nil {
			holder[r.name] = r.mark
		}
	}
}
