// Command install is `make install` and `make uninstall`. It uses the folder that
// Terraform and OpenTofu search before their registries.
package main

import (
	"bytes"
	"debug/buildinfo"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"runtime"

	"terraform-provider-rancher2/internal/tools"
)

func main() {
	log.SetFlags(0)
	home, err := os.UserHomeDir()
	plugins := filepath.Join(home, ".terraform.d", "plugins")
	if runtime.GOOS == "windows" {
		home = os.Getenv("APPDATA")
		plugins = filepath.Join(home, "terraform.d", "plugins")
	}
	switch {
	case err != nil:
	case len(os.Args) == 3:
		err = install(home, plugins, os.Args[1], os.Args[2])
	case len(os.Args) == 2 && os.Args[1] == "-remove":
		err = uninstall(plugins)
	default:
		err = errors.New("usage: install BINARY VERSION, or install -remove")
	}
	if err != nil {
		log.Fatal(err)
	}
}

var versionForm = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)

func install(home, plugins, binary, version string) error {
	if !versionForm.MatchString(version) {
		return fmt.Errorf("VERSION must have three numbers, such as 13.1.4, and is %q", version)
	}
	program, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	rebuilt := false
	for _, path := range tools.MirrorPaths(plugins, version) {
		there, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "terraform-provider-*"))
		for _, other := range there {
			if !isOurs(other) {
				return fmt.Errorf("%s is another provider under the same version: move it away, or give another VERSION", other)
			}
			old, _ := os.ReadFile(other)
			rebuilt = rebuilt || !bytes.Equal(old, program)
		}
	}
	if err := tools.Mirror(plugins, binary, version); err != nil {
		return err
	}
	fmt.Printf(`Installed rancher/rancher2 %s in %s, for Terraform and OpenTofu.
This checkout is no longer needed.

WARNING: this hides the registry's rancher/rancher2 from ALL your projects, until `+"`make uninstall`"+`.

In a project that has a lock file, run: terraform init -upgrade
For a project that pins a version, install under that one: make install VERSION=<it>
`, version, plugins)
	if rebuilt {
		fmt.Printf("\nThis replaced another build of %s, so a lock file that has that version now fails its checksum.\n", version)
	} else {
		fmt.Printf("\nA lock file that already has %s holds another binary's checksum, and fails.\n", version)
	}
	fmt.Println("Delete the rancher2 block from .terraform.lock.hcl, and run: terraform init")
	warnOfExplicitInstallation(home, plugins)
	return nil
}

// warnOfExplicitInstallation looks for the block that turns the search of the folder off.
func warnOfExplicitInstallation(home, plugins string) {
	for _, path := range []string{os.Getenv("TF_CLI_CONFIG_FILE"), filepath.Join(home, ".terraformrc"), filepath.Join(home, ".tofurc"), filepath.Join(home, "terraform.rc")} {
		if text, _ := os.ReadFile(path); regexp.MustCompile(`(?m)^\s*provider_installation\b`).Match(text) {
			fmt.Printf("\nWARNING: %s has a provider_installation block, so the folder is searched only if you add this to it:\n  filesystem_mirror { path = %q }\n", path, plugins)
		}
	}
}

// isOurs tells this project's builds from a copy of the incumbent that the user keeps in the same folder.
func isOurs(path string) bool {
	info, err := buildinfo.ReadFile(path)
	return err == nil && info.Path == "terraform-provider-rancher2"
}

func uninstall(plugins string) error {
	removed := 0
	for _, pattern := range tools.MirrorPaths(plugins, "*") {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			if !isOurs(path) {
				continue
			}
			if err := os.Remove(path); err != nil {
				return err
			}
			fmt.Println("Removed", path)
			removed++
			// Only empty folders go.
			for dir := filepath.Dir(path); dir != plugins && os.Remove(dir) == nil; {
				dir = filepath.Dir(dir)
			}
		}
	}
	if removed == 0 {
		fmt.Println("This provider is not installed in", plugins)
		return nil
	}
	fmt.Println("\nIn each project that used it, delete the rancher2 block from .terraform.lock.hcl, and run: terraform init")
	return nil
}
