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

// Recovered is a secret that Rancher leaves out of an object, and that its store has read some other way.
// A write that does not change it leaves it be, where it would otherwise send the state's copy.
type Recovered string

// IsRecovered reports whether the value at a path is Recovered.
func (o Object) IsRecovered(path string) bool {
	_, recovered := o.Get(path).(Recovered)
	return recovered
}
