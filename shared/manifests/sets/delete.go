package sets

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/rest"
)

// Delete deletes the set's objects. Those that keep accepts are released instead, for the next create to take up.
func (s Set) Delete(ctx context.Context, inventory Inventory, keep func(key string) bool) error {
	ctx = rest.WithOnlySecrets(ctx)
	objects, err := s.read(ctx, inventory)
	if err != nil {
		return err
	}
	leaving := maps.Clone(objects)
	maps.DeleteFunc(leaving, func(key string, _ *found) bool { return keep(key) })
	if _, err := s.deleteAll(ctx, leaving); err != nil {
		return err
	}
	return inParallel(keysOf(objects), func(key string) error {
		if f := objects[key]; keep(key) && manifests.SetOf(f.live) == s.Name {
			// A Job may delete itself at any moment.
			if err := f.SetLabel(ctx, manifests.SetLabel, released); !rest.AsError(err).NotFound() {
				return about(ctx, key, err)
			}
		}
		return nil
	})
}

// deletionOrder is the reverse of the stages, so that a controller outlives what it must finalize.
// That includes the definitions, which delete the objects of their kind that are not in the set.
func deletionOrder(f *found) int {
	if f.ID.Is(manifests.DefinitionKind) {
		return 1
	}
	return 2 * int(customResources-stageOf(f.live))
}

// deleteAll deletes the objects that still have the set's label. It returns the keys that may leave the inventory.
func (s Set) deleteAll(ctx context.Context, objects map[string]*found) ([]string, error) {
	var done guarded[bool]
	var spared []string
	own, byOrder := map[string]*found{}, map[int][]string{}
	for _, key := range keysOf(objects) {
		switch f := objects[key]; {
		case f.live == nil:
			done.set(key, true)
		case !s.hasLabel(f.live):
			done.set(key, true)
			spared = append(spared, key)
		default:
			own[key] = f
			byOrder[deletionOrder(f)] = append(byOrder[deletionOrder(f)], key)
		}
	}
	if len(spared) > 0 {
		shared.Warn(ctx, "Some objects are not deleted",
			"These objects no longer have the label %s=%s, so they leave the set and stay in the cluster: %s.",
			manifests.SetLabel, s.Name, abridged(spared, ", "))
	}
	err := s.refuseCollateral(ctx, own)
	for _, order := range slices.Sorted(maps.Keys(byOrder)) {
		if err != nil {
			break
		}
		err = inParallel(byOrder[order], func(key string) error {
			if err := own[key].Delete(ctx); err != nil {
				return about(ctx, key, err)
			}
			done.set(key, true)
			return nil
		})
	}
	return keysOf(done.values), err
}
