package manifests

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
)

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
