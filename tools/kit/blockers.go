// Package kit moves a type from the SDKv2 half to the framework half. It lists what blocks a port, writes the port from
// the SDK declaration, and retires the twin.
package kit

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
)

// Subject is a resource or a data source of the SDK half.
type Subject struct {
	lifecycle.Type
	IsData bool
}

// Subjects returns the resources and then the data sources.
func Subjects(types lifecycle.Types) (all []Subject) {
	for _, t := range types.Resources {
		all = append(all, Subject{t, false})
	}
	for _, t := range types.DataSources {
		all = append(all, Subject{t, true})
	}
	return all
}

// Entry is the subject's name in the ledger.
func (s Subject) Entry() string {
	if s.IsData {
		return catalog.Data + s.Name
	}
	return s.Name
}

func (s Subject) short() string { return strings.TrimPrefix(s.Name, "rancher2_") }

// Blockers returns the reasons why users would notice a port of the subject, given the checkout at root.
func (s Subject) Blockers(root string) []string {
	places := map[string][]string{}
	note := func(when bool, what, place string) {
		if when {
			places[what] = append(places[what], place)
		}
	}
	walk(s.Fields, "", func(path string, f mapping.Field) {
		// A framework create must give the configured number of blocks.
		note(isBlock(f) && f.Computed, "an optional and computed block", path)
		note(hasUnnamedFunction(f), "a form or a rule that only the SDK half has", path)
		for _, option := range optionsLeftBehind(f) {
			note(true, "the option "+option+", which the kit cannot write", path)
		}
	})
	note(s.NeedsTolerance != "", "the SDK's type tolerance", s.NeedsTolerance)
	note(s.SchemaVersion > 0, "state upgraders", fmt.Sprint("version ", s.SchemaVersion))
	note(len(places) == 0 && !hasBehaviour(root, upperCamel(s.short())), "behaviour that lives in legacy/",
		"with its resource, which is blocked")
	var reasons []string
	for _, what := range slices.Sorted(maps.Keys(places)) {
		const shown = 3
		if n := len(places[what]); n > shown {
			places[what] = append(places[what][:shown], fmt.Sprintf("%d more", n-shown))
		}
		reasons = append(reasons, fmt.Sprintf("%s (%s)", what, strings.Join(places[what], ", ")))
	}
	return reasons
}

func hasBehaviour(root, function string) bool {
	files, _ := filepath.Glob(filepath.Join(root, "internal", "behaviour", "*.go"))
	return slices.ContainsFunc(files, func(file string) bool {
		text, _ := os.ReadFile(file)
		return strings.Contains(string(text), "\nfunc "+function+"() lifecycle.Behaviour")
	})
}

func walk(object mapping.Object, prefix string, visit func(path string, f mapping.Field)) {
	for _, name := range object.Names() {
		visit(prefix+name, object[name])
		walk(object[name].Fields, prefix+name+".", visit)
	}
}

// isBlock reports whether the field is a block in the schema. Terraform has always seen a computed-only one as an
// attribute.
func isBlock(f mapping.Field) bool { return f.Kind == mapping.KindBlock && f.Settable() }
