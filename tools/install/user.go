package main

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"terraform-provider-rancher2/tools/toolbox"
)

// user is the current user's home, and the folder that Terraform and OpenTofu search in place of their registries.
type user struct{ home, plugins string }

func currentUser() (user, error) {
	if runtime.GOOS == "windows" {
		return user{os.Getenv("APPDATA"), filepath.Join(os.Getenv("APPDATA"), "terraform.d", "plugins")}, nil
	}
	home, err := os.UserHomeDir()
	return user{home, filepath.Join(home, ".terraform.d", "plugins")}, err
}

func (u user) install(binary string, versions []string) error {
	for _, version := range versions {
		for _, path := range toolbox.MirrorPaths(u.plugins, version) {
			there, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "terraform-provider-*"))
			for _, other := range there {
				if !isOurs(other) {
					return fmt.Errorf("%s is another provider under the same version: "+
						"move it away, or give another VERSION", other)
				}
			}
		}
	}
	for _, version := range versions {
		if err := toolbox.Mirror(u.plugins, binary, version); err != nil {
			return err
		}
	}
	fmt.Printf("Installed rancher/rancher2 %s in %s, for Terraform and OpenTofu.\n\n"+
		"WARNING: this hides the registry's rancher/rancher2 from ALL your projects, until `make uninstall`.\n\n",
		strings.Join(versions, ", "), u.plugins)
	return nil
}

func (u user) explainInstall(versions []string) {
	fmt.Printf("Switch a project with:  make switch PROJECT=<its folder>\n"+
		"For a project that pins a version, add:  VERSION=<that version>\n\n"+
		"`terraform init -upgrade` does it too, but upgrades every provider, and refuses a lock file that holds "+
		"another build's checksum for %s.\n",
		strings.Join(versions, " or "))
	if advice := u.explicitInstallation(); advice != "" {
		fmt.Print("\nWARNING: ", advice)
	}
}

var installationBlock = regexp.MustCompile(`(?m)^\s*provider_installation\b`)

// settings returns the CLI configurations that have a provider_installation block, which turns the search of the folder
// off.
func (u user) settings() map[string]string {
	paths := []string{os.Getenv("TF_CLI_CONFIG_FILE")}
	if paths[0] == "" {
		paths, _ = filepath.Glob(filepath.Join(filepath.Dir(u.plugins), "*.tfrc"))
		for _, name := range []string{".terraformrc", ".tofurc", "terraform.rc", "tofu.rc", ".config/opentofu/tofurc"} {
			paths = append(paths, filepath.Join(u.home, name))
		}
	}
	found := map[string]string{}
	for _, path := range paths {
		if text, _ := os.ReadFile(path); installationBlock.Match(text) {
			found[path] = string(text)
		}
	}
	return found
}

// explicitInstallation returns advice for each CLI configuration that has a provider_installation block. Terraform
// takes the highest version that any method offers, so every other method must exclude this provider.
func (u user) explicitInstallation() (advice string) {
	names := `["` + strings.Join(toolbox.Registries(), `/rancher/rancher2", "`) + `/rancher/rancher2"]`
	for path := range u.settings() {
		advice += fmt.Sprintf(`%s has a provider_installation block, so Terraform does not search the plugins folder.
Change the block to the one below. Keep any other method that it has, and give each the same exclude line as direct.

provider_installation {
  filesystem_mirror {
    path    = %q
    include = %s
  }
  direct {
    exclude = %[3]s
  }
}
`, path, filepath.ToSlash(u.plugins), names)
	}
	return advice
}

// isOurs tells this project's builds from a copy of the incumbent that the user keeps in the same folder.
func isOurs(path string) bool {
	info, err := buildinfo.ReadFile(path)
	return err == nil && info.Path == "terraform-provider-rancher2"
}

func (u user) uninstall() error {
	removed := 0
	for _, pattern := range toolbox.MirrorPaths(u.plugins, "*") {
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
			for dir := filepath.Dir(path); dir != u.plugins && os.Remove(dir) == nil; {
				dir = filepath.Dir(dir)
			}
		}
	}
	if removed == 0 {
		fmt.Println("This provider is not installed in", u.plugins)
	} else {
		fmt.Println("\nTake each project that used it back with:  make switch-back PROJECT=<its folder>")
	}
	return nil
}
