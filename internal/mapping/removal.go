package mapping

import (
	"fmt"
	"strings"

	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/shared/wire"
)

// removed is the planned value of computed blocks that must all be removed. An empty list would leave them to Rancher.
type removed struct{}

// place is the path of a block in a record. It uses the block's key if there is one, since its position may change.
func (f Field) place(path string, block Values, position int) string {
	if f.Key != "" {
		return fmt.Sprintf("%s[%q].", path, block.String(f.Key))
	}
	return fmt.Sprintf("%s[%d].", path, position)
}

// Configured returns what a record of applying this configuration holds.
func (o Object) Configured(config Values) applied.Config {
	c := applied.Config{Keys: map[string]map[string]string{}, Arguments: o.clearables("", config)}
	for name, f := range o {
		if f.Metadata && f.Computed {
			c.Keys[name] = config.StringMap(name)
		}
	}
	return c
}

func (o Object) clearables(prefix string, config Values) []string {
	var paths []string
	for name, f := range o {
		if f.Clearable && !wire.IsZero(config[name]) {
			paths = append(paths, prefix+name)
		}
		if f.Kind == KindBlock {
			for i, block := range blocks(config[name]) {
				paths = append(paths, f.Fields.clearables(f.place(prefix+name, block, i), block)...)
			}
		}
	}
	return paths
}

// Inherit fills in a record that lists no labels or annotations, from a state that was written without a record.
func (o Object) Inherit(state Values, record *applied.Record) {
	for name, f := range o {
		if f.Metadata && f.Computed {
			record.Inherit(name, state.StringMap(name))
		}
	}
}

// removal is an argument or a block that the last apply set, and that is now left out or empty.
type removal struct {
	// holder is the dotted path of the enclosing block, with a dot at its end. It is empty at the top level.
	holder, name string
	kind         Kind
	// mark is the planned value that carries the removal out.
	mark any
}

func (o Object) removals(holder, prefix string, prior, now Values, record *applied.Record) []removal {
	var found []removal
	for name, f := range o {
		// Modules pass "" for "no opinion", and the incumbent ignores it. So "" clears only a newer argument.
		ours := record.Has(prefix+name) || f.Since != "" && now[name] == ""
		unset := func() bool { return wire.IsZero(now[name]) || now[name] == f.ServerDefault }
		if f.Clearable && ours && unset() && !f.equal(prior[name], f.ServerDefault) {
			found = append(found, removal{holder, name, f.Kind, f.mark(prefix+name, prior[name], record)})
		}
		if f.Kind != KindBlock {
			continue
		}
		for i, block := range blocks(now[name]) {
			inner := fmt.Sprint(holder, name, ".", i, ".")
			before := f.Counterpart(blocks(prior[name]), block, i)
			found = append(found, f.Fields.removals(inner, f.place(prefix+name, block, i), before, block, record)...)
		}
	}
	return found
}

func (f Field) mark(path string, prior any, record *applied.Record) any {
	switch {
	case f.ServerDefault != nil:
		return f.ServerDefault
	case f.Kind != KindBlock:
		return f.zero()
	case !f.Shared:
		return removed{}
	}
	// The object of a Shared block stays, and loses only what was applied in it.
	emptied := map[string]any{}
	for name, inner := range f.Fields {
		if inner.Default == true {
			emptied[name] = false
		}
	}
	for _, inner := range f.Fields.removals("", f.place(path, nil, 0), blocks(prior)[0], nil, record) {
		emptied[inner.name] = inner.mark
	}
	return []any{emptied}
}

// set puts a value in the removal's place, if its block is there.
func (r removal) set(values Values, value any) {
	if r.holder != "" {
		values = values.Object(strings.TrimSuffix(r.holder, "."))
	}
	if values != nil {
		values[r.name] = value
	}
}

// PlanRemovals empties, in a plan, each Clearable field that has left the configuration. Being computed, such a field
// would otherwise be kept.
func (o Object) PlanRemovals(prior, config Values, planned Raw, record *applied.Record) {
	for _, r := range o.removals("", "", prior, config, record) {
		if r.kind == KindBlock {
			r.mark = []any{}
		}
		r.set(Values(planned), r.mark)
	}
}

// MarkRemovals puts the plan's removals into the values to apply. It reads the plan and not the configuration, because
// only the plan reflects ignore_changes.
func (o Object) MarkRemovals(prior, plan, toApply Values, record *applied.Record) {
	for _, r := range o.removals("", "", prior, plan, record) {
		r.set(toApply, r.mark)
	}
}
