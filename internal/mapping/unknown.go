package mapping

import (
	"maps"
	"reflect"
	"slices"

	"terraform-provider-rancher2/shared/wire"
)

// Terraform plans again at apply, when more is known, and refuses a second plan that contradicts the first.
// This file keeps the two plans in agreement.

// FillUnknown returns a copy of value in which each unknown part is replaced by the same part of from, or else by null.
func FillUnknown(value, from any) any {
	switch v := value.(type) {
	case Unknown:
		return from
	case []any:
		list, others := slices.Clone(v), wire.AsList(from)
		for i, item := range list {
			var other any
			if i < len(others) {
				other = others[i]
			}
			list[i] = FillUnknown(item, other)
		}
		return list
	case Raw, Values, wire.Object, map[string]any:
		object := maps.Clone(wire.AsObject(v))
		for key, item := range object {
			object[key] = FillUnknown(item, wire.AsObject(from)[key])
		}
		return map[string]any(object)
	}
	return value
}

// InCommon returns a copy of plan that is unknown wherever it differs from other, which the plan at apply may be.
func (o Object) InCommon(plan, other Raw) Raw {
	common := maps.Clone(plan)
	for name, f := range o {
		common[name] = f.inCommon(plan[name], other[name])
	}
	return common
}

func (f Field) inCommon(plan, other any) any {
	items, others := slices.Clone(wire.AsList(plan)), wire.AsList(other)
	switch {
	case reflect.DeepEqual(plan, other):
		return plan
	case items == nil || others == nil || len(items) != len(others) || f.Set:
		return Unknown{}
	}
	for i, item := range items {
		if block, twin := AsRaw(item), AsRaw(others[i]); block != nil && twin != nil {
			items[i] = map[string]any(f.Fields.InCommon(block, twin))
		} else if !reflect.DeepEqual(item, others[i]) {
			items[i] = Unknown{}
		}
	}
	return items
}

// KeepUnknown restores in a plan the unknown values of the proposed state. The SDK loses two kinds. In a block it reads
// an unknown boolean or number as zero, and plans no change if the state has zero. It takes an unknown set for an
// omitted set.
func (o Object) KeepUnknown(planned, proposed Raw) {
	for name, f := range o {
		items, asked := wire.AsList(planned[name]), wire.AsList(proposed[name])
		if proposed[name] == (Unknown{}) && !f.WriteOnly {
			planned[name] = Unknown{}
		}
		if proposed != nil && proposed[name] == nil && o.ofWriteOnly(name) {
			// In a block the SDK also plans a zero for a version that must stay null.
			planned[name] = nil
		}
		for key := range wire.AsObject(planned[name]) {
			if wire.AsObject(proposed[name])[key] == (Unknown{}) {
				wire.AsObject(planned[name])[key] = Unknown{}
			}
		}
		for i := 0; i < min(len(items), len(asked)) && !f.Set; i++ {
			if asked[i] == (Unknown{}) {
				items[i] = Unknown{}
			} else if block := AsRaw(items[i]); block != nil {
				f.Fields.KeepUnknown(block, AsRaw(asked[i]))
			}
		}
	}
}
