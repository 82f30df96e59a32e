// Command kit is `make migration` and, given a resource type, `make port`.
package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/legacy"
	"terraform-provider-rancher2/tools/kit"
	"terraform-provider-rancher2/tools/toolbox"
)

func main() {
	var err error
	if len(os.Args) < 2 {
		err = kit.Report(os.Stdout, legacy.Types())
	} else {
		err = port(os.Args[1])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func port(typed string) error {
	name := "rancher2_" + strings.TrimPrefix(strings.ToLower(strings.TrimSpace(typed)), "rancher2_")
	all := legacy.Types().Resources
	i := slices.IndexFunc(all, func(def resource.Definition) bool { return def.Name == name })
	if i < 0 {
		return fmt.Errorf("the SDK half has no resource %q: give TYPE= one that `make migration` shows as ready", typed)
	}
	root, err := toolbox.Root()
	if err != nil {
		return err
	}
	written, err := kit.Generate(root, all[i])
	if err != nil {
		return err
	}
	path, err := written.Install(root)
	if err != nil {
		return err
	}
	lines := strings.Split(strings.TrimSpace(string(written.Code)), "\n")
	fmt.Printf("Wrote %s (%d lines). The ledger now serves %s from it.\n", path, len(lines), name)
	for n, line := range lines {
		if _, task, marked := strings.Cut(line, kit.Marker); marked {
			fmt.Printf("  line %d:%s\n", n+1, task)
		}
	}
	fmt.Printf("Finish what is marked, if anything, and then run: make twins TYPE=%s\n", name)
	return nil
}
