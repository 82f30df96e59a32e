package manifests

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-rancher2/shared/wire"
)

// Adopt is the first Apply to an object that exists. It removes nothing, not even what an earlier state applied.
// It makes this provider the only owner of the manifest's fields: a field that the object's first author still owned
// would stay when it left the configuration.
func (m *Manifest) Adopt(ctx context.Context, manifest wire.Object) (wire.Object, error) {
	if err := m.awaitKind(ctx); err != nil {
		return nil, err
	}
	_, err := m.editManagers(ctx, func(live, entry wire.Object) {
		if isOurs(entry) {
			entry["manager"] = "before-import-" + live.String("metadata.resourceVersion")
			entry["operation"] = "Update"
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

// Authored returns the manifest that an import starts from. It has the fields that this provider applied before or,
// if there are none, those that anybody but Kubernetes has set. It never has a Secret's values, which the user may want
// to keep out of the state.
func Authored(live wire.Object) wire.Object {
	manifest, _ := SplitSecret(live)
	tree := OwnFields(live)
	if tree == nil {
		ofKubernetes := []string{"kube-controller-manager", "kube-scheduler", "kubelet", "k3s"}
		tree = fieldsOf(live, func(entry wire.Object) bool {
			return entry["subresource"] == nil && !slices.Contains(ofKubernetes, entry.String("manager"))
		})
		for _, name := range []string{"labels", "annotations"} {
			maps.DeleteFunc(manifest.Object("metadata."+name), func(key string, value any) bool {
				return wire.ServerOwnedKey(key, wire.AsString(value))
			})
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
