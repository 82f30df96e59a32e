package kit_test

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/twins"
	"terraform-provider-rancher2/tools/kit"
)

type field = mapping.Field

func optional(f field) field {
	f.Optional = true
	return f
}

func block(f field) field {
	f.Kind, f.Optional, f.Fields = mapping.KindBlock, true, mapping.Object{"name": {Required: true}}
	return f
}

// carriedOptions has an attribute for each option that a port keeps.
func carriedOptions() mapping.Object {
	all := mapping.Object{
		"described":      optional(field{Description: "What it is.", Deprecated: "Use another."}),
		"required":       {Required: true, ForceNew: true},
		"result":         {Computed: true, Volatile: true},
		"secret":         {Required: true, Sensitive: true, Hidden: true},
		"often_secret":   optional(field{OftenSecret: true}),
		"password":       optional(field{Sensitive: true}),
		"defaulted":      optional(field{Kind: mapping.KindFloat, Default: 1.5}),
		"server_default": optional(field{Kind: mapping.KindInt, ServerDefault: 3, Range: &[2]int{1, 5}}),
		"absent":         optional(field{Kind: mapping.KindBool, Absent: true}),
		"clearable":      optional(field{Computed: true, Clearable: true}),
		"checked":        optional(field{Rules: []check.Rule{check.DNSLabel}, ConflictsWith: []string{"chosen"}}),
		"chosen":         optional(field{OneOf: []string{"A", "B"}, Form: mapping.CaseBlind()}),
		"sorted":         optional(field{Kind: mapping.KindList, Sorted: true}),
		"ports":          optional(field{Kind: mapping.KindList, Elem: mapping.KindInt, Set: true}),
		"kept":           optional(field{KeepWhen: behaviour.Always}),
		"create_only":    optional(field{CreateOnly: true}),
		"moved":          optional(field{Wire: "spec.elsewhere", OmitEmpty: true, ClearsToNull: true}),
		"local":          optional(field{Local: true}),
		"since":          optional(field{Since: "2.13"}),
		"needs":          optional(field{Since: "2.14", Strict: true}),
		"labels":         mapping.Keys("Labels"),
		"one":            block(field{Shape: mapping.ShapeOne, Single: true, Shared: true, Always: true, EmptyCounts: true}),
		"keyed":          block(field{Shape: mapping.ShapeKeyed, Key: "name", LastCounts: true}),
		"matched":        block(field{Key: "name", Sensitive: true}),
	}
	for _, form := range []mapping.Form{
		mapping.Trimmed(), mapping.CaseBlind(), mapping.Document(), mapping.PEM(), mapping.Unindented(),
		mapping.Authority(), mapping.Base64(), mapping.Base64PEM(), mapping.PEMBytes(), mapping.Duration(),
		mapping.YAML(), mapping.YAMLObject(),
		mapping.StoredTrimmed(), mapping.StoredUnindented(), mapping.StoredBase64PEM(),
	} {
		all["as_"+strings.ToLower(form.Name)] = optional(field{Form: form})
	}
	maps.Copy(all, mapping.WriteOnly{For: "password", VersionOptional: true}.Fields())
	// A block has no write-only form.
	matched := all["matched"]
	all = all.Without("matched").WithWriteOnlyForms()
	all["matched"] = matched
	return all
}

// blockedOptions has, by the name that the blocker must give, a field that no port can keep.
func blockedOptions() map[string]field {
	return map[string]field{
		"AtLeastOneOf":    optional(field{AtLeastOneOf: []string{"x"}}),
		"HasPlanModifier": optional(field{HasPlanModifier: true}),
		"AsObject":        block(field{Shape: mapping.ShapeOne, Single: true, AsObject: true}),
		"Set":             block(field{Set: true, Key: "name"}),
		"Shape":           block(field{Shape: mapping.ShapeOne}),
		"Absent":          optional(field{Absent: "a,b"}),
		"ServerDefault":   optional(field{Kind: mapping.KindList, ServerDefault: []any{"a"}}),
	}
}

// madeUp is a type with these fields. Its name is that of a type with a behaviour, which every port needs.
func madeUp(fields mapping.Object) kit.Subject {
	return kit.Subject{Type: lifecycle.Type{Name: "rancher2_feature", Area: "main", Fields: fields}}
}

// exported returns the names of the exported functions and methods in some files that return one value of a type.
func exported(t *testing.T, pattern, result string) (names []string) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(root(t), pattern))
	acctest.Must(t, err)
	for _, file := range files {
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
		acctest.Must(t, err)
		for _, declaration := range parsed.Decls {
			f, is := declaration.(*ast.FuncDecl)
			if is && f.Name.IsExported() && f.Type.Results.NumFields() == 1 && types.ExprString(f.Type.Results.List[0].Type) == result {
				names = append(names, f.Name.Name)
			}
		}
	}
	if len(names) == 0 {
		t.Fatalf("no function in %s returns a %s", pattern, result)
	}
	return names
}

// Whoever adds an option to mapping.Field, or a form, learns here that the kit has to know of it.
func TestEveryOptionIsCarriedOrBlocks(t *testing.T) {
	t.Parallel()
	covered, forms := map[string]bool{}, map[string]bool{}
	for _, f := range carriedOptions() {
		forms[f.Form.Name] = true
		for name := range twins.MembersSet(f) {
			covered[name] = true
		}
	}
	for name, f := range blockedOptions() {
		covered[name] = true
		blockers := strings.Join(madeUp(mapping.Object{"x": f}).Blockers(root(t)), "\n")
		acctest.Contains(t, blockers, "the option "+name+", which the kit cannot write (x)")
	}
	for member := range reflect.TypeFor[field]().Fields() {
		if !covered[member.Name] {
			t.Errorf("mapping.Field.%s is new: teach the kit to write it and add it to carriedOptions, or add it to blockedOptions", member.Name)
		}
	}
	for _, name := range exported(t, "internal/mapping/*.go", "Form") {
		if !forms[name] {
			t.Errorf("mapping.%s is a new form: give it a custom type in package fw, and add it to carriedOptions", name)
		}
	}
}

const probeMain = `package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-rancher2/test/twins"
)

func main() {
	ctx, port := context.Background(), NewFeature().(*featureResource)
	var own resource.SchemaResponse
	port.Schema(ctx, resource.SchemaRequest{}, &own)
	described, diags := port.Describe(ctx, own.Schema)
	if diags.Append(own.Schema.ValidateImplementation(ctx)...); diags.HasError() {
		log.Fatal(diags)
	}
	_ = json.NewEncoder(os.Stdout).Encode(twins.Options(described.Fields))
}
`

// runInFramework runs a program as if its files lay in framework/, where they may import package fw.
func runInFramework(t *testing.T, files ...string) string {
	t.Helper()
	dir, replace := t.TempDir(), map[string]string{}
	for i, text := range files {
		name := fmt.Sprintf("file%d.go", i)
		replace[filepath.Join(root(t), "framework", "probe", name)] = filepath.Join(dir, name)
		acctest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	acctest.Must(t, err)
	acctest.Must(t, os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o644))
	return scratch{t, root(t)}.run("go", "run", "-overlay", filepath.Join(dir, "overlay.json"), "./framework/probe")
}

// The port of a type with every option is compiled, and asked what options it has.
func TestAPortKeepsEveryCarriedOption(t *testing.T) {
	t.Parallel()
	port, err := madeUp(carriedOptions()).Generate(root(t))
	acctest.Must(t, err)
	// The mapper has no use for these, so only the code shows them.
	acctest.Contains(t, string(port.Code), "What it is.", `"Use another."`, "int64validator.Between(1, 5)")

	output := runInFramework(t, string(port.Code), probeMain)

	var got map[string]map[string]string
	acctest.Must(t, json.Unmarshal([]byte(output), &got))
	want := twins.Options(carriedOptions())
	acctest.Equal(t, "the fields", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	for path := range want {
		acctest.Equal(t, path, got[path], want[path])
	}
}

// An option that the SDK half has as a method, the framework half has as a function or in a tag, by the same name.
func TestAnOptionHasOneNameInBothHalves(t *testing.T) {
	t.Parallel()
	port, err := madeUp(carriedOptions()).Generate(root(t))
	acctest.Must(t, err)
	// These are no options of this project's: the framework has its own way to say each.
	native := []string{"Required", "Optional", "Computed", "ReadOnly", "Default", "Describe", "Deprecated", "Wire", "As", "OftenSecret"}
	for _, name := range exported(t, "legacy/internal/fields/options.go", "Field") {
		named := regexp.MustCompile(`(fw|validator)\.` + name + `\(|,` + name + `[,="]`)
		if !slices.Contains(native, name) && !named.Match(port.Code) {
			t.Errorf("the SDK half has the option %s, and the framework half has none of that name", name)
		}
	}
}
