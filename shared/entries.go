package shared

import (
	"maps"
	"slices"

	"terraform-provider-rancher2/shared/wire"
)

// ChangedEntries returns the map that Rancher holds with the difference between prior and planned applied, at any depth.
// What somebody else has changed since prior was read survives, unless the plan changes the same key.
func ChangedEntries(held, prior, planned wire.Object) wire.Object {
	entries := held.Clone()
	maps.DeleteFunc(entries, func(key string, _ any) bool {
		_, had := prior[key]
		_, kept := planned[key]
		return had && !kept
	})
	for key, value := range planned {
		switch old, had := prior[key]; {
		case had && wire.SameJSON(old, value):
		case wire.AsObject(held[key]) != nil && wire.AsObject(old) != nil && wire.AsObject(value) != nil:
			entries[key] = map[string]any(ChangedEntries(wire.AsObject(held[key]), wire.AsObject(old), wire.AsObject(value)))
		default:
			entries[key] = value
		}
	}
	return entries
}

// FindBy returns the object of a list whose key has this value, or nil.
func FindBy(list []wire.Object, key, value string) wire.Object {
	if i := slices.IndexFunc(list, func(object wire.Object) bool { return object.String(key) == value }); i >= 0 {
		return list[i]
	}
	return nil
}

func WithoutZeros(o wire.Object) wire.Object {
	out := wire.Object{}
	for key, value := range o {
		if _, isText := value.(string); isText && value != "" || !wire.IsZero(value) {
			out[key] = value
		}
	}
	return out
}
