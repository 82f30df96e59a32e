package manifests

import (
	"context"
	"maps"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests/fieldpath"
	"terraform-provider-rancher2/shared/wire"
)

// CleanUp follows an Apply, and deals with the fields that have left the manifest and are still in the object.
// It returns the object as it is then.
func (m *Manifest) CleanUp(ctx context.Context, before, now, live wire.Object) (wire.Object, error) {
	before = fieldpath.Remove(before, m.Ignored)
	live, err := m.removeRespelt(ctx, before, now, live)
	if staying := StayingFields(before, now, live); len(staying) > 0 {
		shared.Warn(ctx, "A field stays, because another manager sets it too",
			"%q still has %s. If that is not wanted, remove it by hand.", m.ID, strings.Join(staying, ", "))
	}
	return live, err
}

// removeRespelt removes the fields that stayed only because a controller took them over by respelling them.
func (m *Manifest) removeRespelt(ctx context.Context, before, now, live wire.Object) (wire.Object, error) {
	patch := wire.Object{}
	walkStaying(before, now, live, func(path []string, was, is any) {
		if !IsCustomResource(live) || wire.SameJSON(was, is) || !sameAfterRoundTrip(was, is) {
			return
		}
		parent := patch
		for _, key := range path[:len(path)-1] {
			if parent[key] == nil {
				parent[key] = wire.Object{}
			}
			parent = wire.AsObject(parent[key])
		}
		parent[path[len(path)-1]] = nil
	})
	if len(patch) == 0 {
		return live, nil
	}
	return m.mergePatch(ctx, patch)
}

// StayingFields returns the dotted paths of the fields that have left a manifest and are still in the object,
// because another manager sets them too.
func StayingFields(before, now, live wire.Object) (paths []string) {
	walkStaying(before, now, live, func(path []string, _, _ any) { paths = append(paths, strings.Join(path, ".")) })
	return paths
}

// walkStaying visits each of the StayingFields, with its value in the old manifest and its value in the object.
func walkStaying(before, now, live wire.Object, visit func(path []string, was, is any)) {
	var walk func(parent []string, before, now, live, theirs wire.Object)
	walk = func(parent []string, before, now, live, theirs wire.Object) {
		for _, key := range slices.Sorted(maps.Keys(before)) {
			path := append(slices.Clone(parent), key)
			switch owned := wire.AsObject(theirs["f:"+key]); {
			case owned == nil, before[key] == nil, live[key] == nil:
			case wire.AsObject(before[key]) != nil && len(owned) > 0:
				walk(path, wire.AsObject(before[key]), wire.AsObject(now[key]), wire.AsObject(live[key]), owned)
			case now[key] == nil:
				visit(path, before[key], live[key])
			}
		}
	}
	isAnothers := func(entry wire.Object) bool { return !isOurs(entry) && entry.String("subresource") != "status" }
	walk(nil, before, now, live, fieldsOf(live, isAnothers))
}
