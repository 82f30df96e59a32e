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
)

// Install puts the port into the checkout at root, registers it, and has the
// ledger serve it. It returns the path of its file.
func (p Port) Install(root string) (string, error) {
	dir := filepath.Join(root, "framework", p.Area)
	target := filepath.Join(dir, p.File)
	if _, err := os.Stat(target); err == nil {
		return "", fmt.Errorf("%s exists: move it away to write it again", target)
	}
	files := map[string][]byte{target: p.Code}
	if _, err := os.Stat(dir); errors.Is(err, os.ErrNotExist) {
		files[filepath.Join(dir, "doc.go")] = fmt.Appendf(nil, "// Package %[1]s holds the framework types of the %[1]s area.\npackage %[1]s\n", p.Area)
	}
	for name, edit := range map[string]func(string) string{"framework/resources.go": p.register, "internal/catalog/entries.go": p.enter} {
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

var constructors = regexp.MustCompile(`(?m)(^\s*\w+\.New\w+,\r?\n)+`)

// register adds the constructor to the sorted list, and its package to the imports. Formatting drops an import that is there twice.
func (p Port) register(text string) string {
	areas := `"` + module + "/framework/"
	text = strings.Replace(text, areas, areas+p.Area+"\"\n"+areas, 1)
	return constructors.ReplaceAllStringFunc(text, func(list string) string {
		all := append(strings.Fields(list), p.Area+"."+p.Constructor+",")
		slices.Sort(all)
		return strings.Join(slices.Compact(all), "\n") + "\n"
	})
}

func (p Port) enter(text string) string {
	return regexp.MustCompile(`("`+p.Type+`":\s*)SDK`).ReplaceAllString(text, "${1}Ported")
}
