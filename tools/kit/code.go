package kit

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"
)

// Marker starts each comment that a person must act on and then remove.
const Marker = "// PORT:"

// code is Go that is being written.
type code struct{ strings.Builder }

func (c *code) line(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

func (c *code) lineIf(when bool, format string, args ...any) {
	if when {
		c.line(format, args...)
	}
}

func (c *code) markIf(when bool, format string, args ...any) {
	c.lineIf(when, Marker+" "+format, args...)
}

// calls are the elements of a slice that is being written.
type calls []string

func (all *calls) addIf(when bool, format string, args ...any) {
	if when {
		*all = append(*all, fmt.Sprintf(format, args...))
	}
}

// list writes a field whose value is a slice, unless that would be empty.
func (c *code) list(field, elementType string, items []string) {
	c.lineIf(len(items) > 0, "%s: []%s{%s},", field, elementType, strings.Join(items, ", "))
}

// importable is every package that a port may use, in the groups that goimports keeps.
func importable() [][]string {
	const framework = "github.com/hashicorp/terraform-plugin-framework"
	libraries := []string{framework + "-timeouts/resource/timeouts"}
	for _, name := range []string{"attr", "path", "resource", "resource/schema", "resource/schema/planmodifier", "schema/validator", "types"} {
		libraries = append(libraries, framework+"/"+name)
	}
	for _, kind := range []string{"string", "bool", "int64", "float64", "list", "map"} {
		libraries = append(libraries, framework+"-validators/"+kind+"validator",
			framework+"/resource/schema/"+kind+"default", framework+"/resource/schema/"+kind+"planmodifier")
	}
	return [][]string{{"cmp", "context", "strings", "time"}, libraries, {module + "/internal/check", module + "/framework/internal/fw", module + "/shared"}}
}

// file gives the code its package clause and the imports that it uses, and formats it.
func (c *code) file(pkg string) ([]byte, error) {
	parsed, err := parser.ParseFile(token.NewFileSet(), "", "package "+pkg+"\n"+c.String(), parser.SkipObjectResolution)
	if err != nil {
		return nil, fmt.Errorf("the port does not parse: %w", err)
	}
	used := map[string]bool{}
	for node := range ast.Preorder(parsed) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			used[fmt.Sprint(selector.X)] = true
		}
	}
	var head code
	head.line("package %s\n\nimport (", pkg)
	for _, group := range importable() {
		for _, imported := range group {
			head.lineIf(used[path.Base(imported)], "%q", imported)
		}
		head.line("")
	}
	return format.Source([]byte(head.String() + ")\n\n" + c.String()))
}

// options writes the true fields of a struct as an optional last argument.
func options(typeName string, fields map[string]string) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if value := fields[name]; value != "" && value != "false" {
			parts = append(parts, name+": "+value)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return typeName + "{" + strings.Join(parts, ", ") + "}"
}

// arguments joins those that are not empty.
func arguments(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(argument string) bool { return argument == "" }), ", ")
}
