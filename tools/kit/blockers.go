// Package kit moves a resource from the SDKv2 half to the framework half: it says
// what stands in the way, and writes the port from the SDK declaration.
package kit

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
)

// Blockers returns why no port of the resource could be invisible to its users.
func Blockers(def resource.Definition) []string {
	var computedBlocks, stateFunctions, rewritten []string
	hasBlocks := false
	walk(def.Fields, "", func(path string, spec fields.Spec) {
		hasBlocks = hasBlocks || isBlock(spec)
		if isBlock(spec) && spec.Computed {
			// Terraform holds a framework plan to the configured number of blocks.
			computedBlocks = append(computedBlocks, path)
		}
		if spec.Normalise != nil {
			// A framework create must store the configured text, and existing states hold another.
			stateFunctions = append(stateFunctions, path)
		}
		if spec.CreateOnly {
			rewritten = append(rewritten, path)
		}
	})
	if def.Unchanged != nil {
		rewritten = append(rewritten, "its Unchanged hook")
	}
	if def.Plan != nil && hasBlocks {
		rewritten = append(rewritten, "its Plan hook")
	}
	var reasons []string
	for _, kind := range []struct {
		what   string
		places []string
	}{
		{"an optional and computed block", computedBlocks}, {"a state function", stateFunctions}, {"a rewritten plan", rewritten},
		{"the SDK's type tolerance", slices.DeleteFunc([]string{def.NeedsTolerance}, func(why string) bool { return why == "" })},
	} {
		const shown = 3
		if n := len(kind.places); n > shown {
			kind.places = append(kind.places[:shown], fmt.Sprintf("%d more", n-shown))
		}
		if len(kind.places) > 0 {
			reasons = append(reasons, fmt.Sprintf("%s (%s)", kind.what, strings.Join(kind.places, ", ")))
		}
	}
	return reasons
}

// walk visits every field that a configuration can reach, and the computed ones beside them.
func walk(object fields.Object, prefix string, visit func(path string, spec fields.Spec)) {
	for _, name := range object.Names() {
		spec := object[name].Spec()
		if visit(prefix+name, spec); settable(spec) {
			walk(spec.Fields, prefix+name+".", visit)
		}
	}
}
