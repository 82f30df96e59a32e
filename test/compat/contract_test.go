package compat_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
)

// contract returns the incumbent's schema, with what its development branch has added.
func contract(t *testing.T) []wire.Object {
	t.Helper()
	return slices.DeleteFunc(contractLines(t), func(entry wire.Object) bool { return entry["change"] != nil && entry["change"] != "added" })
}

func contractLines(t *testing.T) []wire.Object {
	t.Helper()
	var lines []wire.Object
	for _, name := range []string{"v13.1.4.jsonl", "newer.jsonl"} {
		text, err := os.ReadFile(filepath.Join("..", "..", "testdata", "contract", name))
		acctest.Must(t, err)
		for line := range strings.Lines(string(text)) {
			var entry wire.Object
			acctest.Must(t, json.Unmarshal([]byte(line), &entry))
			lines = append(lines, entry)
		}
	}
	return lines
}

// A ported type is held to its twin by the twin tests.
func TestSchemaKeepsTheContract(t *testing.T) {
	t.Parallel()
	roots, definitions := map[string]mapping.Object{"provider": providerFields()}, map[string]lifecycle.Type{}
	for _, def := range samples.Types().Resources {
		roots[def.Name], definitions[def.Name] = def.Fields, def
	}
	for _, lookup := range samples.Types().DataSources {
		roots["data."+lookup.Name] = lookup.Fields
	}
	judge, counts := newJudge(t), map[string]int{}
	for _, want := range contract(t) {
		path := want.String("path")
		root, rest := splitType(path)
		var differing []string
		switch f, found, inResult := find(roots[root], rest); {
		case roots[root] == nil && len(rest) > 0:
		case roots[root] == nil, len(rest) > 0 && !found:
			differing = []string{"missing"}
		case want.String("type") == "resource":
			differing = compareResource(want, definitions[root])
		case len(rest) > 0:
			differing = compareAttribute(want, f, inResult, root == "provider")
		}
		for _, flag := range differing {
			judge.report(t, "schema "+path+" "+flag)
		}
		if len(rest) > 0 {
			counts["attribute"]++
		} else {
			counts[want.String("type")]++
		}
	}
	t.Logf("checked: %v", counts)
	for _, pattern := range judge.unused("schema") {
		t.Errorf("no longer a difference: %s", pattern)
	}
}

func providerFields() mapping.Object {
	all := mapping.Object{}
	for _, argument := range catalog.Arguments() {
		kind := map[catalog.Type]mapping.Kind{catalog.String: mapping.KindString, catalog.Bool: mapping.KindBool, catalog.Int: mapping.KindInt}[argument.Type]
		all[argument.Name] = mapping.Field{Kind: kind, Optional: true, Description: argument.Env, Deprecated: argument.Deprecated, Sensitive: argument.Sensitive}
	}
	return all
}

func splitType(path string) (root string, rest []string) {
	parts := strings.Split(path, ".")
	if parts[0] == "data" {
		return parts[0] + "." + parts[1], parts[2:]
	}
	return parts[0], parts[1:]
}

// find also reports whether the field lies in a computed-only block, where Terraform sees nothing but its type.
func find(object mapping.Object, path []string) (f mapping.Field, found, inResult bool) {
	for i, name := range path {
		inResult = inResult || i > 0 && !f.Required && !f.Optional
		if f, found = object[name]; !found {
			break
		}
		object = f.Fields
	}
	return f, found, inResult
}

func failing(checks map[string]bool) []string {
	maps.DeleteFunc(checks, func(_ string, holds bool) bool { return holds })
	return slices.Sorted(maps.Keys(checks))
}

func compareResource(want wire.Object, def lifecycle.Type) []string {
	timeout := func(name string) time.Duration {
		d, _ := time.ParseDuration(want.String("timeouts." + name))
		return d
	}
	return failing(map[string]bool{
		"schema_version": def.SchemaVersion == want.Int("schema_version"),
		"importable":     def.Import != nil || !want.Bool("importable"),
		"timeouts":       def.Timeouts == lifecycle.Timeouts{Create: timeout("create"), Update: timeout("update"), Delete: timeout("delete")},
	})
}

// compareAttribute lets a flag change only so that more configurations fit.
func compareAttribute(want wire.Object, got mapping.Field, inResult, ofProvider bool) []string {
	typeName := [...]string{"string", "int", "float", "bool", "list", "map", "list"}[got.Kind]
	if got.Set {
		typeName = "set"
	}
	checks := map[string]bool{"type": typeName == want.String("type") && (got.Kind == mapping.KindBlock) == (want.String("of") == "object")}
	if inResult {
		return failing(checks)
	}
	isInput := want.Bool("required") || want.Bool("optional")
	checks["required"] = !got.Required || want.Bool("required")
	checks["optional"] = got.Required || got.Optional || !isInput
	checks["computed"] = got.Computed || !want.Bool("computed")
	// An input may become sensitive. A result may not, or the outputs that use it would break.
	checks["sensitive"] = got.Sensitive == want.Bool("sensitive") || got.Sensitive && isInput
	checks["deprecated"] = got.Deprecated != "" || !want.Bool("deprecated")
	if ofProvider {
		checks["environment"] = got.Description == want.String("default_from.env")
		return failing(checks)
	}
	if !isInput {
		return failing(checks)
	}
	checks["force_new"] = got.ForceNew == want.Bool("force_new")
	checks["default"] = wire.SameJSON(got.Default, want["default"])
	checks["max_items"] = !got.Single || want.Int("max_items") == 1
	checks["one_of"] = len(got.OneOf) == 0 || !slices.ContainsFunc(want.Strings("validates.one_of"), func(value string) bool {
		return !slices.ContainsFunc(got.OneOf, func(allowed string) bool { return strings.EqualFold(allowed, value) })
	})
	return failing(checks)
}

// The RKE1 trees are described once, at their roots.
func TestEveryAttributeIsDescribed(t *testing.T) {
	t.Parallel()
	var walk func(path string, object mapping.Object)
	walk = func(path string, object mapping.Object) {
		for name, f := range object {
			if !strings.HasSuffix(f.Description, ".") {
				t.Errorf("%s.%s has no description that ends in a full stop: %q", path, name, f.Description)
			}
			if !strings.Contains(f.Description, "RKE1") {
				walk(path+"."+name, f.Fields)
			}
		}
	}
	for _, def := range samples.Types().Resources {
		walk(def.Name, def.Fields)
	}
	for _, lookup := range samples.Types().DataSources {
		walk("data."+lookup.Name, lookup.Fields)
	}
}
