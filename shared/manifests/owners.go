package manifests

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Kubernetes records who set each field of an object in metadata.managedFields, as one tree for each field manager.
// A key of a tree is called a step here:
//
//	f:<name>   a member of a map
//	k:<JSON>   the item of a list that has these values
//	v:<JSON>   an item of a set
//	.          the node itself

// fieldManager is this provider's name in metadata.managedFields.
const fieldManager = "terraform-provider-rancher2"

func isOurs(entry wire.Object) bool {
	return entry.String("manager") == fieldManager && entry.String("operation") == "Apply"
}

// OwnFields returns the tree of the fields that this provider has applied and nobody has changed since, or nil.
func OwnFields(live wire.Object) wire.Object { return fieldsOf(live, isOurs) }

// fieldsOf joins the trees of the managers that count. It returns nil if there is no such manager.
func fieldsOf(live wire.Object, counts func(entry wire.Object) bool) (tree wire.Object) {
	var join func(to, from wire.Object)
	join = func(to, from wire.Object) {
		for step, inner := range from {
			if to[step] == nil {
				to[step] = map[string]any{}
			}
			join(wire.AsObject(to[step]), wire.AsObject(inner))
		}
	}
	for _, entry := range live.Objects("metadata.managedFields") {
		if counts(entry) {
			if tree == nil {
				tree = wire.Object{}
			}
			join(tree, entry.Object("fieldsV1"))
		}
	}
	return tree
}

// editManagers changes the entries of metadata.managedFields, and drops those that are left without fields.
func (m *Manifest) editManagers(ctx context.Context, edit func(live, entry wire.Object)) (live wire.Object, err error) {
	err = m.clients.Retry(ctx, rest.Rules{}, func() error {
		if live, err = m.read(ctx); err != nil {
			return rest.Final{Err: err}
		}
		entries := live.Clone().Objects("metadata.managedFields")
		for _, entry := range entries {
			edit(live, entry)
		}
		if len(entries) == 0 || wire.SameJSON(entries, live.Get("metadata.managedFields")) {
			return nil
		}
		entries = slices.DeleteFunc(entries, func(entry wire.Object) bool { return len(entry.Object("fieldsV1")) == 0 })
		if len(entries) == 0 {
			// Kubernetes ignores an empty list, and takes a list of one empty entry for "no managers".
			entries = []wire.Object{{}}
		}
		metadata := wire.Object{"resourceVersion": live.Get("metadata.resourceVersion"), "managedFields": entries}
		live, err = m.send(ctx, m.request(http.MethodPatch, nil, wire.Object{"metadata": metadata}))
		return err
	})
	return live, err
}

// subtract takes the fields of one tree out of another.
func subtract(theirs, ours wire.Object) {
	for step, inner := range ours {
		if remaining := wire.AsObject(theirs[step]); remaining != nil {
			subtract(remaining, wire.AsObject(inner))
			if len(remaining) == 0 {
				delete(theirs, step)
			}
		}
	}
}

// FieldsBeyond returns a tree of owned fields without those that a manifest sets, and without a create's marker.
func FieldsBeyond(manifest, owned wire.Object) wire.Object {
	var remove func(tree, set wire.Object)
	remove = func(tree, set wire.Object) {
		for key, value := range set {
			inner := wire.AsObject(tree["f:"+key])
			remove(inner, wire.AsObject(value))
			if value != nil && (wire.AsObject(value) == nil || len(inner) == 0) {
				delete(tree, "f:"+key)
			}
		}
	}
	if owned == nil {
		return nil
	}
	tree := owned.Clone()
	remove(tree, manifest)
	remove(tree, wire.Object{"metadata": wire.Object{"annotations": wire.Object{shared.CreateMarker: ""}}})
	return tree
}

// extract returns the part of a value whose fields are in a tree.
func extract(value any, tree wire.Object) any {
	if list := wire.AsList(value); list != nil {
		keyed, kept := itemsIn(tree), []any{}
		for _, item := range list {
			if inner, has := keyed.trees[keyed.key(item)]; has && len(inner) > 0 {
				kept = append(kept, extract(item, inner))
			} else if has {
				kept = append(kept, item)
			}
		}
		return kept
	}
	part := map[string]any{}
	for key, member := range wire.AsObject(value) {
		if inner := wire.AsObject(tree["f:"+key]); len(inner) > 0 {
			part[key] = extract(member, inner)
		} else if inner != nil {
			part[key] = member
		}
	}
	return part
}

// keyedItems is the part of a tree for a list that Kubernetes merges item by item.
type keyedItems struct {
	// names are the members that tell the items apart. A set has none.
	names []string
	trees map[string]wire.Object
}

func itemsIn(tree wire.Object) (keyed keyedItems) {
	for step, inner := range tree {
		item := itemOfStep(step)
		if item == nil {
			continue
		}
		if keyed.trees == nil {
			keyed.trees = map[string]wire.Object{}
			if step[0] == 'k' {
				keyed.names = slices.Sorted(maps.Keys(wire.AsObject(item)))
			}
		}
		keyed.trees[keyed.key(item)] = wire.AsObject(inner)
	}
	return keyed
}

// itemOfStep returns the JSON value in a step "k:<JSON>" or "v:<JSON>", and nil for any other step.
func itemOfStep(step string) any {
	var holder wire.Object
	if strings.HasPrefix(step, "k:") || strings.HasPrefix(step, "v:") {
		_ = holder.UnmarshalJSON([]byte(`{"item":` + step[2:] + "}")) // A step that is no JSON names no item.
	}
	return holder["item"]
}

// byKey indexes the items of a list.
func (k keyedItems) byKey(list any) map[string]any {
	items := map[string]any{}
	for _, item := range wire.AsList(list) {
		items[k.key(item)] = item
	}
	return items
}

func (k keyedItems) key(item any) string {
	if k.names == nil {
		return Digest(item)
	}
	values := make([]string, len(k.names))
	for i, name := range k.names {
		// A port's protocol is the one key that manifests leave to its default.
		values[i] = wire.AsString(wire.AsObject(item)[name])
		if values[i] == "" && name == "protocol" {
			values[i] = "TCP"
		}
	}
	return fmt.Sprintf("%q", values)
}
