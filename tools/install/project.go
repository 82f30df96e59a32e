package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

const (
	lockFile = ".terraform.lock.hcl"
	// keptFile holds the incumbent's entry of the lock file, so that switching back restores the same version.
	keptFile = ".terraform.lock.rancher2.hcl"
)

// project is a root module. Only its entry for this provider is locked anew: `init -upgrade` would upgrade all the
// others too.
type project struct{ dir, cli, mirror string }

// lock is a lock file, split into this provider's entry and the rest.
type lock struct{ whole, entry, rest []byte }

func (p project) readLock() (lock, error) {
	if modules, _ := filepath.Glob(filepath.Join(p.dir, "*.t[fo]*")); p.dir == "" || len(modules) == 0 {
		return lock{}, fmt.Errorf("PROJECT must be the folder of a root module, and %q has no configuration", p.dir)
	}
	whole, err := os.ReadFile(filepath.Join(p.dir, lockFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return lock{}, err
	}
	file, diags := hclwrite.ParseConfig(whole, lockFile, hcl.InitialPos)
	if diags.HasErrors() {
		return lock{}, diags
	}
	l := lock{whole: whole}
	for _, block := range file.Body().Blocks() {
		if strings.HasSuffix(strings.Join(block.Labels(), ""), "/rancher/rancher2") {
			l.entry = append(l.entry, block.BuildTokens(nil).Bytes()...)
			file.Body().RemoveBlock(block)
		}
	}
	l.rest = file.Bytes()
	return l, nil
}

func (p project) write(name string, text []byte) error {
	return os.WriteFile(filepath.Join(p.dir, name), text, 0o644)
}

// program is the CLI that the project is used with.
func (p project) program(l lock) string {
	_, err := exec.LookPath("terraform")
	if err != nil || strings.Contains(string(l.whole), `"registry.opentofu.org/`) {
		return cmp.Or(p.cli, "tofu")
	}
	return cmp.Or(p.cli, "terraform")
}

func (p project) run(l lock, args ...string) error {
	cmd := exec.CommandContext(context.Background(), p.program(l), args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.dir, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s %s: %w", p.program(l), args[0], err)
	}
	return nil
}

// relock runs `init` with another lock entry for this provider, or with none. It leaves the backend alone. After a
// failure it restores the lock file.
func (p project) relock(l lock, entry []byte, then func() error) error {
	err := p.write(lockFile, slices.Concat(l.rest, []byte("\n"), entry))
	// Terraform links to a package in a local folder. If the link is broken, it refuses to install another package
	// there.
	for _, path := range p.installed() {
		if _, dead := os.Stat(path); dead != nil {
			err = errors.Join(err, os.Remove(path))
		}
	}
	if err == nil {
		err = p.run(l, "init", "-backend=false", "-input=false")
	}
	if err == nil {
		err = then()
	}
	switch {
	case err == nil:
		return nil
	case l.whole == nil:
		return errors.Join(err, os.Remove(filepath.Join(p.dir, lockFile)))
	}
	return errors.Join(fmt.Errorf("%w\nThe lock file is as it was", err), p.write(lockFile, l.whole))
}

// installed returns the project's package of each version of the provider, for this platform.
func (p project) installed() []string {
	data := cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform")
	if !filepath.IsAbs(data) {
		data = filepath.Join(p.dir, data)
	}
	packages, _ := filepath.Glob(filepath.Join(data, "providers", "*", "rancher", "rancher2", "*",
		runtime.GOOS+"_"+runtime.GOARCH))
	return packages
}

// usesOurs reports whether the version that the lock file selects was installed from this project.
func (p project) usesOurs(l lock) bool {
	return slices.ContainsFunc(p.installed(), func(dir string) bool {
		programs, _ := filepath.Glob(filepath.Join(dir, "terraform-provider-*"))
		return slices.ContainsFunc(programs, isOurs) &&
			strings.Contains(string(l.entry), `"`+filepath.Base(filepath.Dir(dir))+`"`)
	})
}

func (p project) switchOver(u user, binary string, versions []string) error {
	before, err := p.readLock()
	if err != nil {
		return err
	}
	// A fresh clone has no installed package to check. There the version tells: no release of the incumbent has 99 as
	// its minor version.
	wasOurs := p.usesOurs(before) || strings.Contains(string(before.entry), `.99.`)
	if err := u.install(binary, versions); err != nil {
		return err
	}
	err = p.relock(before, nil, func() error {
		if after, err := p.readLock(); err != nil || !p.usesOurs(after) {
			return cmp.Or(err, errors.New("the project did not get this provider as rancher/rancher2"))
		}
		return p.lockPlatforms(before)
	})
	if err != nil {
		return fmt.Errorf("%w. A project that pins a version needs VERSION=<that version>.\n%s",
			err, u.explicitInstallation())
	}
	if _, err := os.Stat(filepath.Join(p.dir, keptFile)); err != nil && before.entry != nil && !wasOurs {
		fmt.Printf("\nThe incumbent's entry is kept in %s, for the way back.\n", keptFile)
		if err := p.write(keptFile, before.entry); err != nil {
			return err
		}
	}
	fmt.Printf("\n%s now uses this provider. Commit its %s.\n", p.dir, lockFile)
	return nil
}

// lockPlatforms adds the checksum of each build in the mirror.
func (p project) lockPlatforms(l lock) error {
	if p.mirror == "" {
		return nil
	}
	mirror, err := filepath.Abs(p.mirror)
	if err != nil {
		return err
	}
	args := []string{"providers", "lock", "-fs-mirror=" + mirror}
	for _, platform := range platformsIn(mirror) {
		args = append(args, "-platform="+platform)
	}
	if len(args) == 3 {
		return fmt.Errorf("MIRROR must be a folder that `make dist` wrote, and %s has no build", mirror)
	}
	return p.run(l, append(args, "rancher/rancher2")...)
}

func (p project) switchBack(u user) error {
	before, err := p.readLock()
	if err != nil {
		return err
	}
	for path, text := range u.settings() {
		if strings.Contains(text, filepath.ToSlash(u.plugins)) && strings.Contains(text, "/rancher/rancher2") {
			return fmt.Errorf("%s keeps rancher/rancher2 away from the registry: "+
				"first remove its include and exclude lines for that provider", path)
		}
	}
	kept, _ := os.ReadFile(filepath.Join(p.dir, keptFile)) // Without it, init takes the newest version that fits.
	if err := u.uninstall(); err != nil {
		return err
	}
	err = p.relock(before, kept, func() error {
		if after, err := p.readLock(); err != nil || p.usesOurs(after) {
			return cmp.Or(err, errors.New("the project still gets this provider, from a mirror: take it out of there"))
		}
		return os.RemoveAll(filepath.Join(p.dir, keptFile))
	})
	if err == nil {
		fmt.Printf("\n%s now uses the incumbent. Apply once, which stores the state in its form.\n", p.dir)
	}
	return err
}
