package kit

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"strconv"
	"strings"
)

// code is Go that is being written, for a resource or a data source.
type code struct {
	strings.Builder
	isData bool
}

func (c *code) line(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

func (c *code) lineIf(when bool, format string, args ...any) {
	if when {
		c.line(format, args...)
	}
}

// calls are the elements of a slice that is being written.
type calls []string

func (all *calls) addIf(when bool, format string, args ...any) {
	if when {
		*all = append(*all, fmt.Sprintf(format, args...))
	}
}

// textWidth is how much of a line a text may take, so that it stays within 120 columns inside a block.
const textWidth = 72

// inBraces writes the members of a literal: on one line if they are short, and otherwise on a line each.
func (all calls) inBraces() string {
	if line := strings.Join(all, ", "); len(line) <= textWidth-20 {
		return line
	}
	return "\n" + strings.Join(all, ",\n") + ",\n"
}

// quoted writes a text as a string literal, broken between words into lines that are joined with +.
func quoted(text string) string {
	lines := []string{""}
	for word := range strings.SplitAfterSeq(text, " ") {
		if last := lines[len(lines)-1]; last != "" && len(last)+len(word) > textWidth {
			lines = append(lines, "")
		}
		lines[len(lines)-1] += word
	}
	for i, line := range lines {
		lines[i] = strconv.Quote(line)
	}
	return strings.Join(lines, " +\n")
}

// importable is every package that a port may use, in the groups that goimports keeps.
func (c *code) importable() [][]string {
	const framework = "github.com/hashicorp/terraform-plugin-framework"
	libraries := []string{framework + "-timeouts/resource/timeouts"}
	own := map[bool]string{false: "resource", true: "datasource"}[c.isData]
	for _, name := range []string{
		"path", own, own + "/schema", "resource/schema/planmodifier", "schema/validator", "types",
	} {
		libraries = append(libraries, framework+"/"+name)
	}
	for _, kind := range []string{"string", "bool", "int64", "float64", "list", "set", "map"} {
		libraries = append(libraries, framework+"-validators/"+kind+"validator",
			framework+"/resource/schema/"+kind+"default")
	}
	return [][]string{
		{"context", "time"}, libraries,
		{
			module + "/framework/internal/fw", module + "/internal/behaviour", module + "/internal/check",
			module + "/internal/lifecycle",
		},
	}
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
	for _, group := range c.importable() {
		for _, imported := range group {
			head.lineIf(used[path.Base(imported)], "%q", imported)
		}
		head.line("")
	}
	return format.Source([]byte(head.String() + ")\n\n" + c.String()))
}
