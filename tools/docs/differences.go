package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"terraform-provider-rancher2/test/compat"
)

// writeDifferences puts the list that `make compat` enforces into the page on switching.
func writeDifferences(dir string) error {
	differences, err := compat.Differences()
	if err != nil {
		return err
	}
	cell := strings.NewReplacer("|", `\|`, "\n", " ", "{{", `{{"{{"}}`).Replace
	table := []byte("| Where | Here | Why |\n|---|---|---|")
	for _, d := range differences {
		table = fmt.Appendf(table, "\n| %s | %s | %s |", cell(d.Types), cell(strings.TrimSpace(d.What)), cell(strings.TrimSpace(d.Why)))
	}
	path := filepath.Join(dir, "templates", "guides", "switching.md.tmpl")
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, bytes.Replace(page, []byte("<!-- differences -->"), table, 1), 0o600)
}
