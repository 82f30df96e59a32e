package kit

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"terraform-provider-rancher2/internal/sdk/resource"
)

// source is what only the text of a declaration tells.
type source struct {
	// file is its path in the checkout, and area the name of its package.
	file, area string
	// function is the one that returns it, or "" if several types share that.
	function string
	// store is the expression of its store for a model `m`, or "" if that takes more than one.
	store string
}

func findSource(root string, def resource.Definition) (source, error) {
	paths, err := filepath.Glob(filepath.Join(root, "legacy", "*", "*.go"))
	if err != nil {
		return source{}, err
	}
	for _, file := range paths {
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
		if err != nil {
			return source{}, err
		}
		function := ""
		for node := range ast.Preorder(parsed) {
			if declaration, ok := node.(*ast.FuncDecl); ok {
				function = declaration.Name.Name
			}
			if parts := keyed(node); parts["Name"] != nil && types.ExprString(parts["Name"]) == strconv.Quote(def.Name) && parts["Description"] != nil {
				area := filepath.Base(filepath.Dir(file))
				return source{file: path.Join("legacy", area, filepath.Base(file)), area: area, function: function, store: storeOf(parts["Store"])}, nil
			}
		}
	}
	// A family of types shares one declaration, which puts each name together.
	for _, hook := range []any{def.Store, def.Create, def.Plan, def.Encode} {
		if parts := strings.Split(whereIs(hook), "/"); parts[0] == "legacy" {
			return source{file: path.Join(parts...), area: parts[1]}, nil
		}
	}
	return source{}, fmt.Errorf("no file in legacy/ declares %s", def.Name)
}

// keyed returns the fields of a struct literal.
func keyed(node ast.Node) map[string]ast.Expr {
	parts := map[string]ast.Expr{}
	if composite, ok := node.(*ast.CompositeLit); ok {
		for _, element := range composite.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				parts[types.ExprString(pair.Key)] = pair.Value
			}
		}
	}
	return parts
}

var (
	valueByName = regexp.MustCompile(`\w+\.String\("(\w+)"\)`)
	// methodOfBundle is one call whose arguments are strings and attributes.
	methodOfBundle = regexp.MustCompile(`^\w+(\.\w+\((?:(?:"\w+"|m\.\w+\.ValueString\(\))(?:, )?)*\))$`)
)

func storeOf(expr ast.Expr) string {
	if function, ok := expr.(*ast.FuncLit); ok {
		expr = nil
		if only, ok := function.Body.List[0].(*ast.ReturnStmt); ok {
			expr = only.Results[0]
		}
	}
	if expr == nil {
		return ""
	}
	text := valueByName.ReplaceAllStringFunc(types.ExprString(expr), func(call string) string {
		return "m." + upperCamel(valueByName.FindStringSubmatch(call)[1]) + ".ValueString()"
	})
	if match := methodOfBundle.FindStringSubmatch(text); match != nil {
		return "clients" + match[1]
	}
	return ""
}
