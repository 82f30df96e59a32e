package manifests

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Kubernetes records who set each field of an object, as a tree for each manager. Its keys are "f:<name>" for a member,
// "k:<JSON>" for the item of a list that has these values, "v:<JSON>" for an item of a set, and "." for the node itself.

// fieldManager is this provider's name there.
const fieldManager = "terraform-provider-rancher2"

func isOurs(entry wire.Object) bool {
	return entry.String("manager") == fieldManager && entry.String("operation") == "Apply"
}

// OwnFields is the tree of what this provider has applied and nobody has changed since, or nil.
func OwnFields(live wire.Object) wire.Object { return fieldsOf(live, isOurs) }

// fieldsOf joins the trees of some managers. It is nil if there is none.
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

// Adopt is the first Apply after an import. It removes nothing, not even what an earlier state applied. The manifest's fields
// then become ours alone: one that its first author still owned would stay when it left the configuration.
func (m *Manifest) Adopt(ctx context.Context, manifest wire.Object) (wire.Object, error) {
	if err := m.awaitKind(ctx); err != nil {
		return nil, err
	}
	_, err := m.editManagers(ctx, func(live, entry wire.Object) {
		if isOurs(entry) {
			entry["manager"], entry["operation"] = "before-import-"+live.String("metadata.resourceVersion"), "Update"
		}
	})
	if err != nil {
		return nil, err
	}
	adopted, err := m.Apply(ctx, manifest)
	if err == nil && SetOf(adopted) != SetOf(manifest) {
		// The set that the object came from would otherwise still delete it.
		err = m.SetLabel(ctx, SetLabel, nil)
	}
	if err != nil {
		return nil, err
	}
	return m.editManagers(ctx, func(live, entry wire.Object) {
		if !isOurs(entry) {
			subtract(entry.Object("fieldsV1"), OwnFields(live))
		}
	})
}

func (m *Manifest) editManagers(ctx context.Context, edit func(live, entry wire.Object)) (live wire.Object, err error) {
	c := m.api.Collection.Clients
	err = c.Retry(ctx, rest.Rules{}, func() error {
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
		got, err := c.Send(ctx, m.request(http.MethodPatch, nil, wire.Object{"metadata": wire.Object{"resourceVersion": live.Get("metadata.resourceVersion"), "managedFields": entries}}))
		if err == nil {
			live = got.Object
		}
		return err
	})
	return live, err
}

func subtract(theirs, ours wire.Object) {
	for step, inner := range ours {
		if remaining := wire.AsObject(theirs[step]); remaining != nil {
			if subtract(remaining, wire.AsObject(inner)); len(remaining) == 0 {
				delete(theirs, step)
			}
		}
	}
}

// StayingFields gives the dotted paths that have left a manifest and are still in the object, because another manager sets them too.
func StayingFields(before, now, live wire.Object) (paths []string) {
	walkStaying(before, now, live, func(path []string, _, _ any) { paths = append(paths, strings.Join(path, ".")) })
	return paths
}

// walkStaying visits each such field, with the value that the manifest gave it and the one that it has.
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
	walk(nil, before, now, live, fieldsOf(live, func(entry wire.Object) bool { return !isOurs(entry) && entry.String("subresource") != "status" }))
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

// Copies are the annotations in which kubectl, and Rancher and Fleet, keep a copy of an object, a Secret's values included.
func Copies() []string {
	return []string{"kubectl.kubernetes.io/last-applied-configuration", "objectset.rio.cattle.io/applied"}
}

// IsSecret reports whether a manifest is that of a Secret.
func IsSecret(manifest wire.Object) bool {
	return manifest.String("apiVersion") == "v1" && strings.EqualFold(manifest.String("kind"), "Secret")
}

// SecretPart names the part of a Secret's manifest that has values, or is "".
func SecretPart(manifest wire.Object) string {
	switch {
	case !IsSecret(manifest):
		return ""
	case !wire.IsZero(manifest["data"]):
		return "data"
	case !wire.IsZero(manifest["stringData"]):
		return "stringData"
	}
	for _, key := range Copies() {
		if manifest.Object("metadata.annotations")[key] != nil {
			return "annotation " + key
		}
	}
	return ""
}

// serverPaths is what comes with a copy of a live object, and no manifest can set.
func serverPaths(manifest wire.Object) (paths []string) {
	for name := range strings.FieldsSeq("uid resourceVersion generation creationTimestamp deletionTimestamp deletionGracePeriodSeconds managedFields selfLink") {
		paths = append(paths, "metadata."+name)
	}
	// Such a role is usually written with `rules: []`, which would empty it at each apply until Kubernetes had filled it again.
	if strings.EqualFold(manifest.String("kind"), "ClusterRole") && manifest["aggregationRule"] != nil {
		paths = append(paths, "rules")
	}
	return paths
}

// SplitSecret parts a live object into what may be shown and a Secret's values, which are nil for any other kind.
func SplitSecret(live wire.Object) (shown, secret wire.Object) {
	shown = live.Clone()
	shown.Delete("metadata.managedFields")
	for _, key := range append(Copies(), shared.CreateMarker) {
		delete(shown.Object("metadata.annotations"), key)
	}
	if len(shown.Object("metadata.annotations")) == 0 {
		shown.Delete("metadata.annotations")
	}
	if IsSecret(live) {
		secret = wire.Object{"data": live.Object("data").Clone()}
		delete(shown, "data")
	}
	return shown, secret
}

// Authored is the manifest that an import starts from: what this provider applied before or else what anybody but Kubernetes has set.
// It never has a Secret's values, since its user may want them in no state.
func Authored(live wire.Object) wire.Object {
	manifest, _ := SplitSecret(live)
	tree := OwnFields(live)
	if tree == nil {
		tree = fieldsOf(live, func(entry wire.Object) bool {
			return entry["subresource"] == nil && !slices.Contains([]string{"kube-controller-manager", "kube-scheduler", "kubelet", "k3s"}, entry.String("manager"))
		})
		for _, name := range []string{"labels", "annotations"} {
			maps.DeleteFunc(manifest.Object("metadata."+name), func(key string, value any) bool { return shared.ServerOwnedKey(key, wire.AsString(value)) })
		}
		manifest.Delete("metadata.finalizers")
		manifest.Delete("metadata.ownerReferences")
	}
	if len(live.Objects("metadata.managedFields")) > 0 {
		manifest = wire.AsObject(extract(manifest, tree)).Clone()
	}
	delete(manifest, "status")
	for _, path := range serverPaths(live) {
		manifest.Delete(path)
	}
	maps.DeleteFunc(manifest.Object("metadata"), func(_ string, value any) bool { return wire.IsZero(value) })
	for _, path := range identityPaths() {
		if value := live.Get(path); value != nil {
			manifest.Set(path, value)
		}
	}
	return manifest
}

// extract returns the part of a value that a tree has.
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
