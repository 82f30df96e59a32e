package shared

import "maps"

// ChangedEntries returns the map that Rancher holds with the difference between prior and planned applied.
// What somebody else has changed since prior was read survives, unless the plan changes the same key.
func ChangedEntries(held, prior, planned Object) Object {
	entries := held.Clone()
	maps.DeleteFunc(entries, func(key string, _ any) bool {
		_, had := prior[key]
		_, kept := planned[key]
		return had && !kept
	})
	for key, value := range planned {
		if old, had := prior[key]; !had || !SameJSON(old, value) {
			entries[key] = value
		}
	}
	return entries
}
