package wire

import (
	"maps"
	"slices"
)

// ChangedEntries applies the difference between prior and planned, at any depth, to a copy of the map that Rancher
// holds. What somebody else has changed since prior was read survives, unless the plan changes the same key.
func ChangedEntries(held, prior, planned Object) Object {
	entries := held.Clone()
	maps.DeleteFunc(entries, func(key string, _ any) bool {
		_, had := prior[key]
		_, kept := planned[key]
		return had && !kept
	})
	for key, value := range planned {
		old, had := prior[key]
		heldMap, oldMap, plannedMap := AsObject(held[key]), AsObject(old), AsObject(value)
		switch {
		case had && SameJSON(old, value):
		case heldMap != nil && oldMap != nil && plannedMap != nil:
			entries[key] = map[string]any(ChangedEntries(heldMap, oldMap, plannedMap))
		default:
			entries[key] = value
		}
	}
	return entries
}

// FindBy returns the object of a list whose key has this value, or nil.
func FindBy(list []Object, key, value string) Object {
	if i := slices.IndexFunc(list, func(object Object) bool { return object.String(key) == value }); i >= 0 {
		return list[i]
	}
	return nil
}

// WithoutZeros returns a shallow copy without the members that are IsZero. The texts "0" and "false" stay.
func WithoutZeros(o Object) Object {
	out := Object{}
	for key, value := range o {
		if !IsZero(value) {
			out[key] = value
		}
	}
	return out
}
