package manifests

import (
	"context"
	"strings"
	"time"
	"unicode"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests/fieldpath"
	"terraform-provider-rancher2/shared/wire"
)

// Kubernetes stores a custom resource as it is sent. Its controller may later write it back through a Go struct, as Fleet does to add
// a finalizer. That respells durations and quantities, drops values that say nothing, such as false, and adds empty structs.

// sameInGo reports whether two values of a custom resource differ only as such a round trip makes them differ.
func sameInGo(want, live any) bool {
	wantText, isText := want.(string)
	liveText, isLiveText := live.(string)
	switch {
	case want == nil || live == nil:
		return essenceOf(want) == nil && essenceOf(live) == nil
	case wire.AsObject(want) != nil && wire.AsObject(live) != nil:
		for _, members := range []wire.Object{wire.AsObject(want), wire.AsObject(live)} {
			for key := range members {
				if !sameInGo(wire.AsObject(want)[key], wire.AsObject(live)[key]) {
					return false
				}
			}
		}
		return true
	case wire.AsList(want) != nil && len(wire.AsList(want)) == len(wire.AsList(live)):
		for i, item := range wire.AsList(want) {
			if !sameInGo(item, wire.AsList(live)[i]) {
				return false
			}
		}
		return wire.SameJSON(want, live) || len(wire.AsList(want)) > 0
	case isText && isLiveText && canonicalDuration(wantText) == liveText:
		return true
	case isLiveText && sameQuantity(wire.AsString(want), liveText):
		return true
	}
	return wire.SameJSON(want, live)
}

// canonicalDuration spells a duration as Go does, and returns any other text as it is.
func canonicalDuration(text string) string {
	if duration, err := time.ParseDuration(text); err == nil && text != "0" {
		return duration.String()
	}
	return text
}

// sameQuantity needs a unit on one side, or it would take the versions 1.1 and 1.10 for the same.
func sameQuantity(a, b string) bool {
	x, y := wire.Amount(a), wire.Amount(b)
	return x != nil && y != nil && x.Cmp(y) == 0 && strings.ContainsFunc(a+b, unicode.IsLetter)
}

// essenceOf returns a value with its durations in Go's spelling, and without the members that say nothing. It is nil if nothing is left.
func essenceOf(value any) any {
	if text, isText := value.(string); isText {
		if text == "" {
			return nil
		}
		return canonicalDuration(text)
	}
	if wire.AsObject(value) != nil {
		members := map[string]any{}
		for key, member := range wire.AsObject(value) {
			if kept := essenceOf(member); kept != nil {
				members[key] = kept
			}
		}
		value = members
	}
	if list := wire.AsList(value); list != nil {
		items := make([]any, len(list))
		for i, item := range list {
			items[i] = essenceOf(item)
		}
		value = items
	}
	if wire.IsZero(value) {
		return nil
	}
	return value
}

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
		if !IsCustomResource(live) || wire.SameJSON(was, is) || !sameInGo(was, is) {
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
