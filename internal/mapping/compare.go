package mapping

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/wire"
)

// Changed reports whether the field's planned value means something other than its prior one.
func (o Object) Changed(name string, prior, planned Values) bool {
	return !o[name].satisfied(name, prior, planned)
}

// Replacing names the fields whose change replaces the resource, or that hold such a field.
func (o Object) Replacing(prior, planned Values) []string {
	return slices.DeleteFunc(o.Names(), func(name string) bool {
		return !o.Changed(name, prior, planned) || !o[name].replaces(prior[name], planned[name])
	})
}

// replaces reports whether a change of the field from one value to another replaces the resource.
func (f Field) replaces(prior, planned any) bool {
	if f.Kind != KindBlock {
		return f.ForceNew
	}
	had, has := blocks(prior), blocks(planned)
	if f.ForceNew && len(had) != len(has) {
		return true
	}
	for i, block := range has {
		if len(f.Fields.Replacing(f.Counterpart(had, block, i), block)) > 0 {
			return true
		}
	}
	dropped := had[min(len(has), len(had)):]
	return slices.ContainsFunc(dropped, func(block Values) bool { return len(f.Fields.Replacing(block, nil)) > 0 })
}

func (o Object) same(prior, planned Values) bool {
	for name := range o {
		if o.Changed(name, prior, planned) {
			return false
		}
	}
	return true
}

// satisfied reports whether the prior value already is what the planned one asks for.
func (f Field) satisfied(name string, prior, planned Values) bool {
	have, want := prior[name], planned[name]
	switch {
	case !f.Settable(), f.WriteOnly, have == unchanged{}:
		return true
	case want == Unknown{}, want == removed{}, have == Unknown{}:
		return false
	case f.CreateOnly, f.KeepWhen != nil && f.KeepWhen(prior, planned):
		return true
	case f.Computed && (want == nil || f.Kind == KindBlock && wire.IsZero(want)):
		return true
	case want == nil && f.ServerDefault != nil && f.equal(have, f.ServerDefault):
		return true
	case want == nil:
		want = f.Default
	}
	return f.equal(have, want)
}

// equal compares two values by meaning. Nil and zero are equal.
func (f Field) equal(have, want any) bool {
	if have == nil {
		have = f.zero()
	}
	if want == nil {
		want = f.zero()
	}
	switch f.Kind {
	case KindBlock:
		return f.equalBlocks(f.effective(have), f.effective(want))
	case KindList:
		return slices.EqualFunc(f.canonical(have), f.canonical(want), f.equalScalars)
	case KindMap:
		return maps.EqualFunc(wire.AsObject(have), wire.AsObject(want), f.equalScalars)
	default:
		return f.equalScalars(have, want)
	}
}

func (f Field) equalScalars(have, want any) bool {
	a, isText := have.(string)
	b, alsoText := want.(string)
	if !isText || !alsoText {
		return have == want && want != Unknown{}
	}
	return f.Form.Holds(a, b)
}

// canonical returns a list as it is sent: in the letter case of OneOf, and sorted if its order does not count.
func (f Field) canonical(value any) []any {
	list := wire.AsList(f.spelt(value))
	switch {
	case f.Set:
		return distinctSorted(list)
	case f.Sorted:
		return sortedTexts(list)
	}
	return list
}

func distinctSorted(list []any) []any { return append([]any{}, slices.Compact(sortedTexts(list))...) }

func sortedTexts(list []any) []any {
	return slices.SortedFunc(slices.Values(list), func(a, b any) int {
		return strings.Compare(wire.AsString(a), wire.AsString(b))
	})
}

func (f Field) equalBlocks(have, want []Values) bool {
	if len(have) != len(want) {
		return false
	}
	for i, block := range want {
		other := have[i]
		if f.Shape == ShapeKeyed || f.Set {
			other = f.Counterpart(have, block, i)
		}
		if other == nil || !f.Fields.same(other, block) {
			return false
		}
	}
	return true
}

// effective returns the blocks that are sent: those that Rancher has room for, less the empty blocks.
func (f Field) effective(value any) []Values {
	all := blocks(value)
	switch {
	case len(all) > 1 && f.Shape == ShapeOne:
		all = []Values{all[f.countingIndex(len(all))]}
	case f.Shape == ShapeKeyed:
		last := map[any]int{}
		for i, block := range all {
			last[block[f.Key]] = i
		}
		var distinct []Values
		for i, block := range all {
			if key := block[f.Key]; last[key] == i || key == (Unknown{}) {
				distinct = append(distinct, block)
			}
		}
		all = distinct
	}
	if f.EmptyCounts {
		return all
	}
	return slices.DeleteFunc(all, f.Fields.empty)
}

// countingIndex is the position of the block that counts, where there are n blocks and Rancher has room for one.
func (f Field) countingIndex(n int) int {
	if f.LastCounts {
		return n - 1
	}
	return 0
}

// empty reports whether every value of a block is zero, defaults included.
func (o Object) empty(block Values) bool {
	for name, f := range o {
		value := block[name]
		if value == nil {
			value = f.Default
		}
		if f.Kind == KindBlock && value != (Unknown{}) {
			if len(f.effective(value)) > 0 {
				return false
			}
		} else if !wire.IsZero(value) {
			return false
		}
	}
	return true
}
