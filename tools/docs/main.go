// Command docs generates the manual: terraform-plugin-docs renders templates/
// and examples/ into docs/. With -check it only reports stale pages.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"terraform-provider-rancher2/tools/toolbox"
)

func main() {
	log.SetFlags(0)
	check := flag.Bool("check", false, "fail if docs/ is not what would be generated, and change nothing")
	flag.Parse()
	if err := run(context.Background(), *check); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, check bool) error {
	root, err := toolbox.Root()
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "rancher2-docs-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := render(ctx, root, scratch); err != nil {
		return err
	}
	fresh, docs := filepath.Join(scratch, "docs"), filepath.Join(root, "docs")
	// The maintainers' pages are not for the Registry, and are edited where they stand.
	if err := os.CopyFS(filepath.Join(fresh, "maintainers"), os.DirFS(filepath.Join(docs, "maintainers"))); err != nil {
		return err
	}
	if check {
		return errors.Join(stale(fresh, docs), stale(docs, fresh))
	}
	return errors.Join(os.RemoveAll(docs), os.CopyFS(docs, os.DirFS(fresh)))
}

func render(ctx context.Context, root, scratch string) error {
	for _, folder := range []string{"examples", "templates"} {
		if err := os.CopyFS(filepath.Join(scratch, folder), os.DirFS(filepath.Join(root, folder))); err != nil {
			return err
		}
	}
	if err := errors.Join(writeSchema(ctx, scratch), writeDifferences(scratch)); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, "go", "tool", "-C", root, "tfplugindocs", "generate",
		"--provider-dir", scratch, "--provider-name", "rancher2", "--providers-schema",
		filepath.Join(scratch, "schema.json"))
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("tfplugindocs: %w\n%s", err, output)
	}
	return nil
}

// stale reports the first page of one folder that the other folder lacks or has with other content.
func stale(folder, other string) error {
	return fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		want, err := os.ReadFile(filepath.Join(folder, path))
		if got, _ := os.ReadFile(filepath.Join(other, path)); err == nil && !bytes.Equal(got, want) {
			return fmt.Errorf("docs/%s is stale: run `make docs`", path)
		}
		return err
	})
}
