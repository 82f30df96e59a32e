package clusterparts

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared/wire"
)

// Exclusive makes each of some top-level blocks conflict with the others.
func Exclusive(blocks fields.Object) fields.Object {
	exclusive := fields.Object{}
	for name, f := range blocks {
		exclusive[name] = f.ConflictsWith(slices.Concat(blocks.Without(name).Names(), f.Spec.ConflictsWith)...)
	}
	return exclusive
}

// Chosen returns the name of the exclusive block that the values hold, or "".
func Chosen(blocks fields.Object, values mapping.Values) string {
	for name := range blocks {
		if len(wire.AsList(values[name])) > 0 {
			return name
		}
	}
	return ""
}

// RequireOne refuses a configuration that has none of the blocks.
func RequireOne(blocks fields.Object) func(mapping.Values) mapping.Problems {
	return func(config mapping.Values) mapping.Problems {
		for name := range blocks {
			if config[name] == (mapping.Unknown{}) || !wire.IsZero(config[name]) {
				return nil
			}
		}
		return mapping.Problems{{
			Summary: "Missing block",
			Detail:  fmt.Sprintf("Give one of these blocks: %s.", strings.Join(blocks.Names(), ", ")),
		}}
	}
}

// ReplaceOnSwap replaces the resource when one of the blocks takes another's place.
func ReplaceOnSwap(blocks fields.Object, plan *lifecycle.Plan) {
	if was, now := Chosen(blocks, plan.Prior), Chosen(blocks, plan.Config); was != "" && now != "" && was != now {
		plan.Replace(was)
	}
}

// Omitted returns the KeepWhen test for an argument that is not computed, and that must still keep its value when
// omitted.
func Omitted(name string) func(_, planned mapping.Values) bool {
	return func(_, planned mapping.Values) bool { return wire.IsZero(planned[name]) }
}

// Fill gives an object the values of the keys that it lacks, in nested objects too.
func Fill(object, defaults wire.Object) {
	for key, value := range defaults {
		if object[key] == nil {
			object.Set(key, value)
		} else if inner := object.Object(key); inner != nil {
			Fill(inner, wire.AsObject(value))
		}
	}
}

// Named returns the block of a list whose key has this value, or nil.
func Named(list []mapping.Values, key, value string) mapping.Values {
	for _, object := range list {
		if object.String(key) == value {
			return object
		}
	}
	return nil
}
