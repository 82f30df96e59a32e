// Command port is `make migration`, `make port` and `make retire`.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/legacy"
	"terraform-provider-rancher2/tools/kit"
	"terraform-provider-rancher2/tools/toolbox"
)

func main() {
	if err := run(append(os.Args[1:], "")); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	root, err := toolbox.Root()
	if err != nil {
		return err
	}
	types := legacy.Types()
	if args[0] == "" {
		return kit.Report(os.Stdout, root, types)
	}
	var named []kit.Subject
	for typed := range strings.FieldsSeq(strings.ReplaceAll(strings.Join(args[1:], " "), ",", " ")) {
		name, isData := strings.CutPrefix(strings.ToLower(typed), catalog.Data)
		found := slices.DeleteFunc(kit.Subjects(types), func(s kit.Subject) bool {
			return s.Name != "rancher2_"+strings.TrimPrefix(name, "rancher2_") || isData && !s.IsData
		})
		if len(found) == 0 {
			return fmt.Errorf("the SDK half has no type %q: give TYPE= one that `make migration` shows", typed)
		}
		named = append(named, slices.DeleteFunc(found, func(s kit.Subject) bool { return isAmong(s, named) })...)
	}
	switch {
	case len(named) == 0:
		return errors.New("give TYPE= a type that `make migration` shows")
	case args[0] == "retire":
		return retire(root, types, named)
	}
	return port(root, named)
}

func isAmong(s kit.Subject, others []kit.Subject) bool {
	return slices.ContainsFunc(others, func(other kit.Subject) bool { return other.Entry() == s.Entry() })
}

// port writes and installs the ports. A resource's data source is ported with it, unless the data source is blocked.
func port(root string, named []kit.Subject) error {
	var ports []kit.Port
	for i, s := range named {
		if along := i > 0 && named[i-1].Name == s.Name; along && len(s.Blockers(root)) > 0 {
			continue
		}
		written, err := s.Generate(root)
		if err != nil {
			return err
		}
		ports = append(ports, written)
	}
	for _, written := range ports {
		path, err := written.Install(root)
		if err != nil {
			return err
		}
		fmt.Printf("Wrote %s. The ledger now serves %s from it.\n", path, written.Entry())
	}
	fmt.Printf("Now run: make twins TYPE=%s\n", ports[0].Name)
	return nil
}

func retire(root string, types lifecycle.Types, named []kit.Subject) error {
	twins := slices.DeleteFunc(kit.Subjects(types), func(s kit.Subject) bool {
		return catalog.Of(s.Entry()) != catalog.Ported || !isAmong(s, named)
	})
	if len(twins) == 0 {
		return fmt.Errorf("%s has no port, so there is no twin to retire: run `make port` first", named[0].Entry())
	}
	changed, err := kit.Retire(root, types, twins)
	slices.Sort(changed)
	for _, file := range changed {
		fmt.Println("Changed or deleted", file)
	}
	if err == nil {
		fmt.Printf("%s now only warns of this name. Say so in CHANGELOG.md.\n", catalog.Switch)
	}
	return err
}
