package kit

import (
	"errors"
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/catalog"
)

// Install puts the port into the checkout at root, registers it, and has the
// ledger serve it. A port that is there is written again. It returns the path of its file.
func (p Port) Install(root string) (string, error) {
	dir := filepath.Join(root, "framework", p.Area)
	target := filepath.Join(dir, p.File)
	if _, err := os.Stat(target); err == nil && catalog.Of(p.Entry()) != catalog.Ported {
		return "", fmt.Errorf("%s exists and is not a generated port: move it away, and run this again", target)
	}
	files := map[string][]byte{target: p.Code}
	if _, err := os.Stat(dir); errors.Is(err, os.ErrNotExist) {
		files[filepath.Join(dir, "doc.go")] = fmt.Appendf(nil,
			"// Package %[1]s holds the framework types of the %[1]s area.\npackage %[1]s\n", p.Area)
	}
	for name, edit := range map[string]func(string) string{
		"framework/resources.go": p.register, ledgerFile: p.enter("SDK", "Ported"),
	} {
		path := filepath.Join(root, name)
		text, err := os.ReadFile(path)
		if err == nil {
			files[path], err = format.Source([]byte(edit(string(text))))
		}
		if err != nil {
			return "", fmt.Errorf("editing %s: %w", name, err)
		}
	}
	err := os.MkdirAll(dir, 0o755)
	for path, text := range files {
		err = errors.Join(err, os.WriteFile(path, text, 0o644))
	}
	return target, err
}

const ledgerFile = "internal/catalog/entries.go"

// register adds the constructor to its sorted list, and its package to the imports. Formatting drops an import that is
// there twice.
func (p Port) register(text string) string {
	areas := `"` + module + "/framework/"
	text = strings.Replace(text, areas, areas+p.Area+"\"\n"+areas, 1)
	opening := map[bool]string{false: "resource.Resource{", true: "datasource.DataSource{"}[p.IsData]
	return regexp.MustCompile(regexp.QuoteMeta(opening)+`(\s+\w+\.\w+(\(\))?,)+`).
		ReplaceAllStringFunc(text, func(list string) string {
			all := strings.Fields(list)
			all[0] = p.Area + "." + p.Constructor + ","
			slices.Sort(all)
			return opening + "\n" + strings.Join(slices.Compact(all), "\n")
		})
}

// enter changes the type's line in the ledger.
func (s Subject) enter(from, to string) func(string) string {
	return func(text string) string {
		return regexp.MustCompile(`("`+regexp.QuoteMeta(s.Entry())+`":\s*)`+from).ReplaceAllString(text, "${1}"+to)
	}
}
