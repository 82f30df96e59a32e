package clusterparts

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/shared"
)

// Exclusive makes each of some top-level blocks conflict with the others.
func Exclusive(blocks fields.Object) fields.Object {
	exclusive := fields.Object{}
	for name, f := range blocks {
		exclusive[name] = f.ConflictsWith(slices.Concat(blocks.Without(name).Names(), f.Spec().ConflictsWith)...)
	}
	return exclusive
}

// Chosen returns which of some exclusive blocks the values hold, or "".
func Chosen(blocks fields.Object, values fields.Values) string {
	for name := range blocks {
		if len(shared.AsList(values[name])) > 0 {
			return name
		}
	}
	return ""
}

// RequireOne refuses a configuration that has none of the blocks.
func RequireOne(blocks fields.Object) func(fields.Values) diag.Diagnostics {
	return func(config fields.Values) diag.Diagnostics {
		for name := range blocks {
			if config[name] == (fields.Unknown{}) || !shared.IsZero(config[name]) {
				return nil
			}
		}
		return diag.Diagnostics{{
			Severity: diag.Error, Summary: "Missing block",
			Detail: fmt.Sprintf("Give one of these blocks: %s.", strings.Join(blocks.Names(), ", ")),
		}}
	}
}

// ReplaceOnSwap replaces the resource when one of the blocks takes another's place.
func ReplaceOnSwap(blocks fields.Object) schema.CustomizeDiffFunc {
	return func(_ context.Context, diff *schema.ResourceDiff, _ any) error {
		was, now := Chosen(blocks, blocks.Values(diff.GetRawState())), Chosen(blocks, blocks.Values(diff.GetRawConfig()))
		// The SDK plans a replacement a second time, with no prior state to change.
		if was == "" || now == "" || was == now || !diff.HasChange(was) {
			return nil
		}
		return diff.ForceNew(was)
	}
}

// Always is the KeepWhen test of an argument that has no effect once the object exists.
func Always(_, _ fields.Values) bool { return true }

// Omitted is the KeepWhen test of an argument that is not computed, and whose omission must still change nothing.
func Omitted(name string) func(_, planned fields.Values) bool {
	return func(_, planned fields.Values) bool { return shared.IsZero(planned[name]) }
}

// Fill gives an object the values of the keys that it lacks, in nested objects too.
func Fill(object, defaults shared.Object) {
	for key, value := range defaults {
		if object[key] == nil {
			object.Set(key, value)
		} else if inner := object.Object(key); inner != nil {
			Fill(inner, shared.AsObject(value))
		}
	}
}

// Named returns the block or object of a list whose key has this value, or nil.
func Named(list []shared.Object, key, value string) shared.Object {
	for _, object := range list {
		if object.String(key) == value {
			return object
		}
	}
	return nil
}
