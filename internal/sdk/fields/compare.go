package fields

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
)

// Changed reports whether the field's planned value means something other than its prior one.
func (o Object) Changed(name string, prior, planned Values) bool {
	return !o[name].satisfied(name, prior, planned)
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
	case !f.settable(), f.spec.WriteOnlyFor != "":
		return true
	case want == Unknown{}, want == removed{}:
		return false
	case f.spec.CreateOnly, f.spec.KeepWhen != nil && f.spec.KeepWhen(prior, planned):
		return true
	case f.spec.Computed && (want == nil || f.spec.Kind == KindBlock && shared.IsZero(want)):
		return true
	case want == nil && f.spec.ServerDefault != nil && f.equal(have, f.spec.ServerDefault):
		return true
	case want == nil:
		want = f.spec.Default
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
	switch f.spec.Kind {
	case KindBlock:
		return f.equalBlocks(f.effective(have), f.effective(want))
	case KindList:
		a, b := shared.AsList(have), shared.AsList(want)
		if f.spec.Unordered {
			a, b = sortedTexts(a), sortedTexts(b)
		}
		return slices.EqualFunc(a, b, f.equalScalars)
	case KindMap:
		return maps.EqualFunc(shared.AsObject(have), shared.AsObject(want), f.equalScalars)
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
	switch a, b = f.spec.tidy(a), f.spec.tidy(b); {
	case a == b:
		return true
	case f.spec.Equal != nil:
		return f.spec.Equal(a, b)
	case f.spec.Normalise != nil:
		return f.spec.Normalise(a) == f.spec.Normalise(b)
	}
	return len(f.spec.OneOf) > 0 && strings.EqualFold(a, b)
}

func sortedTexts(list []any) []any {
	return slices.SortedFunc(slices.Values(list), func(a, b any) int { return strings.Compare(shared.AsString(a), shared.AsString(b)) })
}

func (f Field) equalBlocks(have, want []Values) bool {
	if len(have) != len(want) {
		return false
	}
	for i, block := range want {
		other := have[i]
		if f.spec.Shape == ShapeKeyed {
			other = f.counterpart(have, block, i)
		}
		if other == nil || !f.spec.Fields.same(other, block) {
			return false
		}
	}
	return true
}

// effective returns the blocks that count: those that Rancher has room for, less the empty ones.
func (f Field) effective(value any) []Values {
	all := blocks(value)
	switch {
	case len(all) > 1 && f.spec.Shape == ShapeFirst:
		all = all[:1]
	case len(all) > 1 && f.spec.Shape == ShapeLast:
		all = all[len(all)-1:]
	case f.spec.Shape == ShapeKeyed:
		last := map[any]int{}
		for i, block := range all {
			last[block[f.spec.Key]] = i
		}
		var distinct []Values
		for i, block := range all {
			if key := block[f.spec.Key]; last[key] == i || key == (Unknown{}) {
				distinct = append(distinct, block)
			}
		}
		all = distinct
	}
	return slices.DeleteFunc(all, f.spec.Fields.empty)
}

// empty reports whether every value of a block is zero, defaults included.
func (o Object) empty(block Values) bool {
	for name, f := range o {
		value := block[name]
		if value == nil {
			value = f.spec.Default
		}
		if f.spec.Kind == KindBlock && value != (Unknown{}) {
			if len(f.effective(value)) > 0 {
				return false
			}
		} else if !shared.IsZero(value) {
			return false
		}
	}
	return true
}
