package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyThisProvidersEntryLeavesTheLockFile(t *testing.T) {
	t.Parallel()
	const ours = "provider \"registry.terraform.io/rancher/rancher2\" {\n  version = \"13.1.4\"\n}\n"
	const other = "provider \"registry.terraform.io/hashicorp/random\" {\n  version = \"3.7.2\"\n}\n"
	p := project{dir: t.TempDir()}
	if _, err := p.readLock(); err == nil || !strings.Contains(err.Error(), "has no configuration") {
		t.Errorf("an empty folder gives %v", err)
	}
	for name, text := range map[string]string{"main.tf": "", lockFile: other + ours} {
		if err := os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	l, err := p.readLock()
	if err != nil || string(l.entry) != ours || string(l.rest) != other {
		t.Errorf("the entry is %q, the rest %q, and the error %v", l.entry, l.rest, err)
	}
}

func TestAWrongCommandLineIsRefused(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{nil, {"install"}, {"mirror", "only-one"}} {
		if err := run(args, nil, project{}); !errors.Is(err, errUsage) {
			t.Errorf("%q gives %v", args, err)
		}
	}
}
