package manifests

import (
	"strings"
	"time"
	"unicode"

	"terraform-provider-rancher2/shared/wire"
)

// Kubernetes stores a custom resource as it is sent. Its controller may later write it back through a Go struct, as
// Fleet does to add a finalizer. That round trip respells durations and quantities, drops zero values such as false,
// and adds empty structs.

// sameAfterRoundTrip reports whether two values of a custom resource differ only by such a round trip.
func sameAfterRoundTrip(want, live any) bool {
	wantText, isText := want.(string)
	liveText, isLiveText := live.(string)
	switch {
	case want == nil || live == nil:
		return canonical(want) == nil && canonical(live) == nil
	case wire.AsObject(want) != nil && wire.AsObject(live) != nil:
		for _, members := range []wire.Object{wire.AsObject(want), wire.AsObject(live)} {
			for key := range members {
				if !sameAfterRoundTrip(wire.AsObject(want)[key], wire.AsObject(live)[key]) {
					return false
				}
			}
		}
		return true
	case wire.AsList(want) != nil && len(wire.AsList(want)) == len(wire.AsList(live)):
		for i, item := range wire.AsList(want) {
			if !sameAfterRoundTrip(item, wire.AsList(live)[i]) {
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

// canonical returns a value with its durations in Go's spelling, and without the members that have zero values.
// It returns nil if nothing is left.
func canonical(value any) any {
	if text, isText := value.(string); isText {
		if text == "" {
			return nil
		}
		return canonicalDuration(text)
	}
	if wire.AsObject(value) != nil {
		members := map[string]any{}
		for key, member := range wire.AsObject(value) {
			if kept := canonical(member); kept != nil {
				members[key] = kept
			}
		}
		value = members
	}
	if list := wire.AsList(value); list != nil {
		items := make([]any, len(list))
		for i, item := range list {
			items[i] = canonical(item)
		}
		value = items
	}
	if wire.IsZero(value) {
		return nil
	}
	return value
}
