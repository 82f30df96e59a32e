package kit

import (
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/lifecycle"
)

// Retire deletes the twins of some ports from the checkout at root, and any code in their areas that only they used.
// Types are those of the SDK half before the deletion. Retire returns the files that it changed or deleted.
func Retire(root string, types lifecycle.Types, twins []Subject) ([]string, error) {
	ledger := filepath.Join(root, ledgerFile)
	entries, err := os.ReadFile(ledger)
	if err != nil {
		return nil, err
	}
	areas := map[string]*area{}
	// Going backwards keeps the positions in an area's lists valid.
	for _, twin := range slices.Backward(twins) {
		if areas[twin.Area] == nil {
			areas[twin.Area], err = readArea(filepath.Join(root, "legacy", twin.Area))
			if err != nil {
				return nil, err
			}
		}
		list, all := "Resources", types.Resources
		if twin.IsData {
			list, all = "DataSources", types.DataSources
		}
		all = slices.DeleteFunc(slices.Clone(all), func(t lifecycle.Type) bool { return t.Area != twin.Area })
		if err := areas[twin.Area].unlist(list,
			slices.IndexFunc(all, func(t lifecycle.Type) bool { return t.Name == twin.Name }), len(all)); err != nil {
			return nil, fmt.Errorf("%s: %w", twin.Entry(), err)
		}
		entries = []byte(twin.enter("Ported", "Retired")(string(entries)))
	}
	changed := []string{ledger}
	for _, a := range areas {
		if err := a.prune(); err != nil {
			return nil, err
		}
	}
	for _, a := range areas {
		written, err := a.write()
		changed = append(changed, written...)
		if err != nil {
			return changed, err
		}
	}
	return changed, os.WriteFile(ledger, entries, 0o644)
}

// area is the source of one package of the SDK half, by path.
type area struct {
	before, now map[string]string
	// positions are those of the last parse.
	positions *token.FileSet
}

func readArea(dir string) (*area, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	a := &area{before: map[string]string{}}
	for _, file := range slices.DeleteFunc(paths, func(file string) bool {
		return strings.HasSuffix(file, "_test.go")
	}) {
		text, failure := os.ReadFile(file)
		a.before[file], err = string(text), errors.Join(err, failure)
	}
	a.now = maps.Clone(a.before)
	return a, err
}

func (a *area) parse() (map[string]*ast.File, error) {
	files := map[string]*ast.File{}
	a.positions = token.NewFileSet()
	for file, text := range a.now {
		var err error
		files[file], err = parser.ParseFile(a.positions, file, text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (a *area) cut(file string, from, to token.Pos) {
	offset := a.positions.File(from).Offset
	a.now[file] = a.now[file][:offset(from)] + strings.TrimPrefix(a.now[file][offset(to):], ",")
}

// unlist takes one element out of the list Resources or DataSources of the area's function Types.
func (a *area) unlist(list string, position, most int) error {
	files, err := a.parse()
	for file, parsed := range files {
		for node := range ast.Preorder(parsed) {
			if pair, is := node.(*ast.KeyValueExpr); is && fmt.Sprint(pair.Key) == list {
				if literal, is := pair.Value.(*ast.CompositeLit); is && position < len(literal.Elts) &&
					len(literal.Elts) <= most {
					a.cut(file, literal.Elts[position].Pos(), literal.Elts[position].End())
					return nil
				}
			}
		}
	}
	return errors.Join(err,
		fmt.Errorf("its area's Types does not give %s as a literal with one element for each", list))
}

// prune deletes unused declarations and imports, one at a time, until there is none.
func (a *area) prune() error {
	for {
		files, err := a.parse()
		if err != nil {
			return err
		}
		if !a.pruneOne(files) {
			return nil
		}
	}
}

// uses finds the positions at which each of the package's own names and imports is used. A name after a dot, such as a
// method's, is listed with that dot.
func (a *area) uses(files map[string]*ast.File) map[string][]token.Pos {
	// The imports are not loaded, since the checkout need not build. So type errors are expected, and an unresolved
	// name counts as a use.
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	own, _ := (&types.Config{Error: func(error) {}}).Check("", a.positions, slices.Collect(maps.Values(files)), info)
	uses, selected := map[string][]token.Pos{}, map[*ast.Ident]bool{}
	for _, parsed := range files {
		for node := range ast.Preorder(parsed) {
			switch node := node.(type) {
			case *ast.SelectorExpr:
				selected[node.Sel] = true
			case *ast.Ident:
				_, defines := info.Defs[node]
				_, imported := info.Uses[node].(*types.PkgName)
				if object := info.Uses[node]; selected[node] {
					uses["."+node.Name] = append(uses["."+node.Name], node.Pos())
				} else if imported || !defines && (object == nil || object.Parent() == own.Scope()) {
					uses[node.Name] = append(uses[node.Name], node.Pos())
				}
			}
		}
	}
	return uses
}

func (a *area) pruneOne(files map[string]*ast.File) bool {
	uses := a.uses(files)
	for file, parsed := range files {
		for _, declaration := range parsed.Decls {
			outside := func(use token.Pos) bool { return use < declaration.Pos() || use >= declaration.End() }
			name, doc := declared(declaration)
			isPrivate := name != "" && !token.IsExported(strings.TrimPrefix(name, "."))
			if isPrivate && !slices.ContainsFunc(uses[name], outside) {
				from := declaration.Pos()
				if doc != nil {
					from = doc.Pos()
				}
				a.cut(file, from, declaration.End())
				return true
			}
		}
		for _, imported := range parsed.Imports {
			inFile := func(use token.Pos) bool { return use >= parsed.FileStart && use < parsed.FileEnd }
			if !slices.ContainsFunc(uses[importName(imported)], inFile) {
				if len(parsed.Imports) == 1 {
					a.cut(file, parsed.Decls[0].Pos(), parsed.Decls[0].End())
				} else {
					a.cut(file, imported.Pos(), imported.End()+1)
				}
				return true
			}
		}
		if len(parsed.Decls) == 0 && parsed.Doc == nil {
			delete(a.now, file)
			return true
		}
	}
	return false
}

var majorVersionSuffix = regexp.MustCompile(`[./]v\d+$`)

// importName is the name by which a file refers to an import: its alias, or the end of its path before any "/v3".
func importName(imported *ast.ImportSpec) string {
	if imported.Name != nil {
		return imported.Name.Name
	}
	return path.Base(majorVersionSuffix.ReplaceAllString(strings.Trim(imported.Path.Value, `"`), ""))
}

// declared returns the name and the comment of a function, a method, or a type, constant or variable that is declared
// alone. A method's name starts with a dot.
func declared(declaration ast.Decl) (string, *ast.CommentGroup) {
	switch d := declaration.(type) {
	case *ast.FuncDecl:
		if d.Recv != nil {
			return "." + d.Name.Name, d.Doc
		}
		return d.Name.Name, d.Doc
	case *ast.GenDecl:
		if len(d.Specs) != 1 {
			break
		}
		switch spec := d.Specs[0].(type) {
		case *ast.TypeSpec:
			return spec.Name.Name, d.Doc
		case *ast.ValueSpec:
			if len(spec.Names) == 1 {
				return spec.Names[0].Name, d.Doc
			}
		}
	}
	return "", nil
}

func (a *area) write() (changed []string, err error) {
	for file, before := range a.before {
		switch text, kept := a.now[file]; {
		case !kept:
			err = errors.Join(err, os.Remove(file))
		case text != before:
			formatted, failure := format.Source([]byte(text))
			err = errors.Join(err, failure)
			if failure == nil {
				err = errors.Join(err, os.WriteFile(file, formatted, 0o644))
			}
		default:
			continue
		}
		changed = append(changed, file)
	}
	return changed, err
}
