package fieldpath

import (
	"slices"

	"terraform-provider-rancher2/shared/wire"
)

// Copy returns the target with the source's values in the fields that the paths match. A field that the source lacks is
// removed. An item of a list that the source lacks is new, and stays as the target has it. Neither object is changed.
func Copy(target, source wire.Object, paths []Path) wire.Object {
	if len(paths) == 0 {
		return target
	}
	result, source := target.Clone(), source.Clone()
	for _, path := range paths {
		copyInto(result, source, path.steps)
	}
	return result
}

// copyInto returns the new value of target, or nil if target is to be removed. It changes maps and lists in place.
func copyInto(target, source any, steps []step) any {
	if len(steps) == 0 {
		return source
	}
	if items := wire.AsList(target); items != nil {
		for i, item := range items {
			if other := counterpart(items, i, wire.AsList(source)); other != nil && steps[0].selects(i, item) {
				items[i] = copyInto(item, other, steps[1:])
			}
		}
		return items
	}
	members := wire.AsObject(target)
	if members == nil && target != nil {
		return target
	}
	if members == nil {
		members = wire.Object{}
	}
	for _, key := range steps[0].keysOf(members, wire.AsObject(source)) {
		members[key] = copyInto(members[key], wire.AsObject(source)[key], steps[1:])
		if members[key] == nil {
			delete(members, key)
		}
	}
	if target == nil && len(members) == 0 {
		return nil
	}
	return map[string]any(members)
}

// counterpart finds an item of one list in another list. Items are matched by what Kubernetes tells them apart by,
// so that an injected sidecar does not shift the containers. Items without such a key are matched by position.
func counterpart(items []any, index int, others []any) any {
	for _, key := range []string{"mountPath", "name", "containerPort", "port"} {
		id := func(item any) string { return wire.AsString(wire.AsObject(item)[key]) }
		hasSameID := func(item any) bool { return id(item) == id(items[index]) }
		unique := slices.IndexFunc(items, hasSameID) == index && !slices.ContainsFunc(items[index+1:], hasSameID)
		if id(items[index]) == "" || !unique {
			continue
		}
		if found := slices.IndexFunc(others, hasSameID); found >= 0 {
			return others[found]
		}
		return nil
	}
	if index < len(others) {
		return others[index]
	}
	return nil
}

// Remove returns a copy of an object without the fields that the paths match. A matched item of a list becomes null.
func Remove(object wire.Object, paths []Path) wire.Object {
	result := object.Clone()
	for _, path := range paths {
		removeFrom(result, path.steps)
	}
	return result
}

func removeFrom(value any, steps []step) {
	members, items := wire.AsObject(value), wire.AsList(value)
	for _, key := range steps[0].keysOf(members) {
		if len(steps) == 1 {
			delete(members, key)
		} else {
			removeFrom(members[key], steps[1:])
		}
	}
	for i, item := range items {
		switch {
		case !steps[0].selects(i, item):
		case len(steps) == 1:
			items[i] = nil
		default:
			removeFrom(item, steps[1:])
		}
	}
}
