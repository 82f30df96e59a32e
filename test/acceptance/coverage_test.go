package acceptance_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/scenarios"
	"terraform-provider-rancher2/tools/toolbox"
)

// withoutAcceptanceTest gives the types that no test named TestAcc... uses, each with the reason.
// A type whose test is left out on some Ranchers says so in that test, through acctest.LeaveOut.
func withoutAcceptanceTest() map[string]string {
	return map[string]string{}
}

// A type is named here as in a configuration, such as "data rancher2_user".
func TestEveryTypeHasAnAcceptanceTest(t *testing.T) {
	t.Parallel()
	schema := acctest.StandIn(t).Provider().Schema
	all := slices.Concat(
		ofKind("resource", schema.ResourceSchemas), ofKind("data", schema.DataSourceSchemas), ofKind("ephemeral", schema.EphemeralResourceSchemas),
		ofKind("list", schema.ListResourceSchemas), ofKind("action", schema.ActionSchemas))

	used := map[string]bool{}
	for _, scenario := range scenarios.All(t) {
		for _, step := range scenario.Steps(t) {
			if scenario.LeftOut == "" {
				noteBlocks(used, step.Config)
			}
		}
	}
	for _, declarations := range testPackages(t) {
		for name := range declarations {
			if strings.HasPrefix(name, "TestAcc") {
				declarations.noteUses(used, name)
			}
		}
	}

	reasons := withoutAcceptanceTest()
	for _, name := range all {
		switch {
		case !used[name] && reasons[name] == "":
			t.Errorf("no test named TestAcc... uses %s: write one, or give the reason in withoutAcceptanceTest", name)
		case used[name] && reasons[name] != "":
			t.Errorf("%s has an acceptance test: take it out of withoutAcceptanceTest", name)
		}
		delete(reasons, name)
	}
	for name := range reasons {
		t.Errorf("withoutAcceptanceTest names %s, which the provider does not have", name)
	}
}

func ofKind[Schema any](kind string, schemas map[string]Schema) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(schemas)) {
		names = append(names, kind+" "+name)
	}
	return names
}

var blockHeader = regexp.MustCompile(`\b(resource|data|ephemeral|list|action) +"(rancher2_\w+)"`)

func noteBlocks(used map[string]bool, config string) {
	for _, match := range blockHeader.FindAllStringSubmatch(config, -1) {
		used[match[1]+" "+match[2]] = true
	}
}

// declarations are the top-level functions, methods, constants and variables of one folder's tests, by name.
type declarations map[string][]ast.Node

func testPackages(t *testing.T) map[string]declarations {
	t.Helper()
	root, err := toolbox.Root()
	acctest.Must(t, err)
	packages := map[string]declarations{}
	acctest.Must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "testdata"):
			return filepath.SkipDir
		case !strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		folder := filepath.Dir(path)
		if packages[folder] == nil {
			packages[folder] = declarations{}
		}
		packages[folder].add(file)
		return nil
	}))
	return packages
}

func (d declarations) add(file *ast.File) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			d[node.Name.Name] = append(d[node.Name.Name], node)
			return false
		case *ast.ValueSpec:
			for i, value := range node.Values {
				d[node.Names[i].Name] = append(d[node.Names[i].Name], value)
			}
			return false
		}
		return true
	})
}

// text returns the value of a string literal, or of a constant that is one.
func (d declarations) text(node ast.Node) (text string, known bool) {
	if name, isName := node.(*ast.Ident); isName && len(d[name.Name]) == 1 {
		node = d[name.Name][0]
	}
	literal, isLiteral := node.(*ast.BasicLit)
	if !isLiteral {
		return "", false
	}
	text, err := strconv.Unquote(literal.Value)
	return text, err == nil
}

// kindOfMethod gives the kind of type that a method of acctest.Provider takes as its first argument.
func kindOfMethod(name string) string {
	return map[string]string{
		"Create": "resource", "Resource": "resource", "Import": "resource", "Data": "data", "Open": "ephemeral", "List": "list", "Invoke": "action",
	}[strings.TrimPrefix(name, "Try")]
}

// noteUses marks the types that a test uses, in itself or in anything of its folder that it refers to.
// Where a method gets its type from a variable, that counts for each type that the test names.
func (d declarations) noteUses(used map[string]bool, test string) {
	named, fromVariable := map[string]bool{}, map[string]bool{}
	seen := map[string]bool{test: true}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			if !seen[node.Name] {
				seen[node.Name] = true
				for _, declared := range d[node.Name] {
					ast.Inspect(declared, visit)
				}
			}
		case *ast.BasicLit:
			text, _ := d.text(node)
			named[text] = true
			noteBlocks(used, text)
		case *ast.CallExpr:
			method, isMethod := node.Fun.(*ast.SelectorExpr)
			if !isMethod || len(node.Args) == 0 || kindOfMethod(method.Sel.Name) == "" {
				break
			}
			kind := kindOfMethod(method.Sel.Name)
			if typeName, known := d.text(node.Args[0]); known {
				used[kind+" "+typeName] = true
			} else if !isContext(node.Args[0]) {
				fromVariable[kind] = true
			}
		}
		return true
	}
	ast.Inspect(d[test][0], visit)
	for kind := range fromVariable {
		for typeName := range named {
			used[kind+" "+typeName] = true
		}
	}
}

// isContext tells a store's Create or List from the provider's, whose first argument is a type.
func isContext(argument ast.Expr) bool {
	text := types.ExprString(argument)
	return text == "ctx" || strings.Contains(text, "Context()")
}
