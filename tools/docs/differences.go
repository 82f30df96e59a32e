package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"terraform-provider-rancher2/test/compat"
)

// writeDifferences fills in two guides from the list that `make compat` enforces: the page of differences, and the
// steps on the page about switching.
func writeDifferences(dir string) error {
	differences, err := compat.Differences()
	if err != nil {
		return err
	}
	cell := strings.NewReplacer("|", `\|`, "\n", " ", "{{", `{{"{{"}}`).Replace
	all, steps := []byte("| Where | Here | Why |\n|---|---|---|"),
		[]byte("| Where | What to expect, and to do |\n|---|---|")
	for _, d := range differences {
		all = fmt.Appendf(all, "\n| %s | %s | %s |",
			cell(d.Types), cell(strings.TrimSpace(d.What)), cell(strings.TrimSpace(d.Why)))
		if d.Step != "" {
			steps = fmt.Appendf(steps, "\n| %s | %s |", cell(d.Types), cell(d.Step))
		}
	}
	for name, table := range map[string][]byte{"differences": all, "switching": steps} {
		path := filepath.Join(dir, "templates", "guides", name+".md.tmpl")
		page, err := os.ReadFile(path)
		if err == nil {
			err = os.WriteFile(path, bytes.Replace(page, []byte("<!-- differences -->"), table, 1), 0o600)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
