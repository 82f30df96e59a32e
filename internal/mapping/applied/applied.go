// Package applied remembers what a resource's last apply was configured with.
//
// A state mixes what the user set with what Rancher and other people added. So when the configuration lacks something
// that the state has, the state cannot say whether the user removed it or never set it. The record can say.
// A plan removes only what the record lists.
package applied

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-rancher2/shared/wire"
)

// Record is kept in a resource's private state, in one form for both halves.
type Record struct {
	// Keys are the user's own, under "labels" and "annotations".
	Keys map[string][]string `json:"keys,omitempty"`
	// Arguments are the paths of the optional and computed arguments and blocks that were set.
	Arguments []string `json:"arguments,omitempty"`
	// Notes are what a type's behaviour keeps from call to call. A plan reads them and does not ask Rancher, whose
	// answer could differ when the plan is repeated at apply. Notes can be lost, so nothing may depend on them.
	Notes wire.Object `json:"-"`
	// disguised are the user's keys that look like Rancher's. State format 1 recorded nothing else.
	disguised map[string][]string
}

type contextKey struct{}

// From returns the record of the resource that a call from Terraform is about. Changes to the record are stored.
func From(ctx context.Context) *Record {
	if r, ok := ctx.Value(contextKey{}).(*Record); ok {
		return r
	}
	return &Record{Notes: wire.Object{}}
}

// Has reports whether the last apply set an argument.
func (r *Record) Has(path string) bool { return slices.Contains(r.Arguments, path) }

// owns reports whether a label or an annotation is the user's to remove. A state with no
// record was written by a provider that removed every key that does not look like Rancher's.
func (r *Record) owns(name, key, value string) bool {
	if keys, recorded := r.Keys[name]; recorded {
		_, found := slices.BinarySearch(keys, key)
		return found
	}
	return !wire.ServerOwnedKey(key, value) || slices.Contains(r.disguised[name], key)
}

// Inherit decides which keys are the user's, before the first refresh of a state that has no record. A key that appears
// later is then somebody else's, and so is every key that an import finds.
func (r *Record) Inherit(name string, stored map[string]string) {
	own := maps.Clone(stored)
	maps.DeleteFunc(own, func(key, value string) bool { return !r.owns(name, key, value) })
	if _, recorded := r.Keys[name]; !recorded {
		r.setKeys(name, slices.Collect(maps.Keys(own)))
	}
}

func (r *Record) setKeys(name string, keys []string) {
	if r.Keys == nil {
		r.Keys = map[string][]string{}
	}
	r.Keys[name] = append([]string{}, slices.Compact(slices.Sorted(slices.Values(keys)))...)
}

// PlanKeys returns the labels or annotations that an object should end up with: the configured ones, and everybody
// else's.
func (r *Record) PlanKeys(name string, prior, configured map[string]string) map[string]string {
	planned := map[string]string{}
	maps.Copy(planned, configured)
	for key, value := range prior {
		if wanted, said := configured[key]; (!said || leavesToRancher(key, wanted)) && !r.owns(name, key, value) {
			planned[key] = value
		}
	}
	return planned
}

// leavesToRancher recognises the "" that modules pass for one of Rancher's own keys.
func leavesToRancher(key, value string) bool { return value == "" && wire.ServerOwnedKey(key, value) }

// Config is what an apply was configured with.
type Config struct {
	Keys      map[string]map[string]string
	Arguments []string
}

// Note records an apply. After a failed apply the earlier entries stay too, so that its removals are planned again.
func (r *Record) Note(config Config, failed bool) {
	arguments := slices.Clone(config.Arguments)
	for name, configured := range config.Keys {
		var keys []string
		for key, value := range configured {
			if !leavesToRancher(key, value) {
				keys = append(keys, key)
			}
		}
		if len(keys) > 0 {
			arguments = append(arguments, name)
		}
		if failed {
			keys = append(keys, r.Keys[name]...)
		}
		r.setKeys(name, keys)
	}
	if failed {
		arguments = append(arguments, r.Arguments...)
	}
	r.Arguments = slices.Compact(slices.Sorted(slices.Values(arguments)))
}
