// Package behaviour holds what each portable type does beyond its fields: where its objects live, how an import id
// names an object, and its hooks. The SDKv2 declaration and the port both call the same function here, so a port
// changes the schema and nothing else. A type's function has the name of its port's constructor, without "New".
//
// The code that talks to Rancher is in the packages under shared/. This package only connects attributes to that code.
package behaviour

import (
	"context"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/wire"
)

// importOf returns the import of a type whose import id is its id. The id must pass the rule.
func importOf(form string, rule check.Rule) *lifecycle.Import {
	return &lifecycle.Import{
		Form: form, Parse: func(id string) (string, mapping.Values, bool) { return id, nil, rule(id) == nil },
	}
}

// byName returns the lookup of a type whose id is its `name`.
func byName() lifecycle.Step {
	return lifecycle.Finding(func(ctx context.Context, call *lifecycle.Call) (wire.Object, error) {
		return call.Store().Get(ctx, call.Values.String("name"))
	})
}

// Always is the KeepWhen test of an argument that has no effect once the object exists.
func Always(_, _ mapping.Values) bool { return true }
