package manifests

import (
	"strings"

	"terraform-provider-rancher2/shared/wire"
)

// These functions walk a value together with a tree of managed fields, which says where
// Kubernetes takes the value apart: see owners.go. Where the tree ends, the value is one piece.

// overwritten returns what the fields in the tree `after` held before the patch first set them, or nil if none existed.
// For a field that is in the tree `before`, that is in original. Any other field still has its own value in live.
func overwritten(original, live any, before, after wire.Object) any {
	if len(after) == 0 {
		if before != nil {
			return original
		}
		return live
	}
	if keyed := itemsIn(after); len(keyed.trees) > 0 {
		originals, owned := keyed.byKey(original), itemsIn(before).trees
		var items []any
		for _, item := range wire.AsList(live) {
			key := keyed.key(item)
			inner, patched := keyed.trees[key]
			addedByPatch := owned[key] != nil && originals[key] == nil
			if patched && !addedByPatch {
				items = append(items, overwritten(originals[key], item, owned[key], inner))
			}
		}
		if items == nil {
			return nil
		}
		return items
	}
	members := map[string]any{}
	for step, inner := range after {
		key, isMember := strings.CutPrefix(step, "f:")
		value := overwritten(wire.AsObject(original)[key], wire.AsObject(live)[key],
			wire.AsObject(before[step]), wire.AsObject(inner))
		if isMember && value != nil {
			members[key] = value
		}
	}
	if len(members) == 0 {
		return nil
	}
	return members
}

// overlay returns the value `over`, with the parts of `under` that it lacks. The tree must cover `under`.
func overlay(under, over, live any, tree wire.Object) any {
	if len(tree) == 0 && over == nil {
		return under
	}
	if keyed := itemsIn(tree); len(keyed.trees) > 0 {
		return overlayItems(under, over, live, keyed)
	}
	if len(tree) == 0 || wire.AsObject(under) == nil {
		return over
	}
	members := wire.AsObject(over).Clone()
	for key, member := range wire.AsObject(under) {
		value := overlay(member, members[key], wire.AsObject(live)[key], wire.AsObject(tree["f:"+key]))
		if value != nil {
			members[key] = value
		}
	}
	if over == nil && len(members) == 0 {
		return nil
	}
	return map[string]any(members)
}

// overlayItems is overlay for a list that is merged item by item.
// An apply also sets the order of its items, so those that exist keep the order that they have in live.
func overlayItems(under, over, live any, keyed keyedItems) any {
	unders, overs := keyed.byKey(under), keyed.byKey(over)
	var items []any
	for _, item := range wire.AsList(live) {
		key := keyed.key(item)
		if merged := overlay(unders[key], overs[key], item, keyed.trees[key]); merged != nil {
			items = append(items, merged)
		}
		delete(overs, key)
	}
	for _, item := range wire.AsList(over) {
		if overs[keyed.key(item)] != nil {
			items = append(items, item)
		}
	}
	if items == nil {
		return over
	}
	return items
}

// restrict returns the part of a tree that a value sets.
func restrict(tree wire.Object, value any) wire.Object {
	keyed, kept := itemsIn(tree), wire.Object{}
	items := keyed.byKey(value)
	for step, inner := range tree {
		var part any
		switch key, isMember := strings.CutPrefix(step, "f:"); {
		case step == ".":
			part = value
		case isMember:
			part = wire.AsObject(value)[key]
		default:
			part = items[keyed.key(itemOfStep(step))]
		}
		subtree := restrict(wire.AsObject(inner), part)
		if part != nil && (len(subtree) > 0 || len(wire.AsObject(inner)) == 0) {
			kept[step] = map[string]any(subtree)
		}
	}
	return kept
}

// unshared returns a tree without the ends that another tree has too.
// The members in itemKey stay, since they tell the items of a list apart.
func unshared(tree, other, itemKey wire.Object) wire.Object {
	kept := wire.Object{}
	for step, value := range tree {
		inner, theirs := wire.AsObject(value), wire.AsObject(other[step])
		name, isMember := strings.CutPrefix(step, "f:")
		if len(inner) == 0 {
			isShared := isMember && theirs != nil && len(theirs) == 0
			if !isShared || itemKey[name] != nil {
				kept[step] = value
			}
		} else if rest := unshared(inner, theirs, wire.AsObject(itemOfStep(step))); len(rest) > 0 {
			kept[step] = map[string]any(rest)
		}
	}
	return kept
}
