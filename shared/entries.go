package shared

import (
	"maps"
	"slices"
)

// ChangedEntries returns the map that Rancher holds with the difference between prior and planned applied, at any depth.
// What somebody else has changed since prior was read survives, unless the plan changes the same key.
func ChangedEntries(held, prior, planned Object) Object {
	entries := held.Clone()
	maps.DeleteFunc(entries, func(key string, _ any) bool {
		_, had := prior[key]
		_, kept := planned[key]
		return had && !kept
	})
	for key, value := range planned {
		switch old, had := prior[key]; {
		case had && SameJSON(old, value):
		case AsObject(held[key]) != nil && AsObject(old) != nil && AsObject(value) != nil:
			entries[key] = map[string]any(ChangedEntries(AsObject(held[key]), AsObject(old), AsObject(value)))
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

func WithoutZeros(o Object) Object {
	out := Object{}
	for key, value := range o {
		if _, isText := value.(string); isText && value != "" || !IsZero(value) {
			out[key] = value
		}
	}
	return out
}
