// Command install gets the provider to where Terraform and OpenTofu find it as rancher/rancher2.
// It is behind `make install`, `uninstall`, `switch`, `switch-back` and `dist`.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"
)

var versionForm = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)

var errUsage = errors.New("usage: install [flags] install BINARY | uninstall | switch BINARY PROJECT | " +
	"switch-back PROJECT | mirror BUILDS FOLDER")

func main() {
	log.SetFlags(0)
	var p project
	listed := flag.String("versions", "", "versions to answer to, with spaces between")
	flag.StringVar(&p.cli, "cli", "", "terraform or tofu (default: the one that wrote the project's lock file)")
	flag.StringVar(&p.mirror, "mirror", "", "mirror whose platforms the lock file is to hold for")
	flag.Parse()
	if err := run(flag.Args(), strings.Fields(*listed), p); err != nil {
		log.Fatal(err)
	}
}

func run(args, versions []string, p project) error {
	for _, version := range versions {
		if !versionForm.MatchString(version) {
			return fmt.Errorf("VERSION must have three numbers, such as 13.1.4, and is %q", version)
		}
	}
	u, err := currentUser()
	if err != nil {
		return err
	}
	if len(args) == 0 {
		return errUsage
	}
	// A command is known by its name and the number of its arguments.
	switch fmt.Sprint(args[0], len(args)-1) {
	case "install1":
		err = u.install(args[1], versions)
		if err == nil {
			u.explainInstall(versions)
		}
		return err
	case "uninstall0":
		return u.uninstall()
	case "switch2":
		p.dir = args[2]
		return p.switchOver(u, args[1], versions)
	case "switch-back1":
		p.dir = args[1]
		return p.switchBack(u)
	case "mirror2":
		return writeMirror(args[2], os.DirFS(args[1]), versions)
	}
	return errUsage
}
