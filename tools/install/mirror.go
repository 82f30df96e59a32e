package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/sumdb/dirhash"

	"terraform-provider-rancher2/tools/toolbox"
)

const stem = "terraform-provider-rancher2_"

type archive struct {
	URL    string   `json:"url"`
	Hashes []string `json:"hashes"`
}

// writeMirror writes what `terraform providers mirror` would: archives, which a filesystem mirror
// reads, and beside them the indexes of a network mirror. Each build is named after its platform.
func writeMirror(dir string, builds fs.FS, versions []string) error {
	platforms, err := fs.Glob(builds, "*_*")
	if err != nil || len(platforms) == 0 {
		return errors.Join(err, errors.New("PLATFORMS must name at least one platform, such as linux_amd64"))
	}
	write := func(name string, content []byte) (path string, err error) {
		for _, registry := range toolbox.Registries() {
			path = filepath.Join(dir, registry, "rancher", "rancher2", name)
			err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644))
		}
		return path, err
	}
	indexes, offered := map[string]any{}, map[string]struct{}{}
	for _, version := range versions {
		archives := map[string]archive{}
		for _, platform := range platforms {
			name := stem + version + "_" + platform + ".zip"
			packed, err := pack(builds, platform, version)
			if err != nil {
				return err
			}
			path, err := write(name, packed)
			if err != nil {
				return err
			}
			hash, err := dirhash.HashZip(path, dirhash.Hash1)
			if err != nil {
				return err
			}
			archives[platform] = archive{name, []string{hash}}
		}
		indexes[version+".json"], offered[version] = map[string]any{"archives": archives}, struct{}{}
	}
	indexes["index.json"] = map[string]any{"versions": offered}
	for name, index := range indexes {
		text, err := json.MarshalIndent(index, "", "  ")
		if err == nil {
			_, err = write(name, text)
		}
		if err != nil {
			return err
		}
	}
	fmt.Printf("%s is a mirror of rancher/rancher2 %s, for %s.\n",
		dir, strings.Join(versions, ", "), strings.Join(platforms, ", "))
	return nil
}

// pack makes an archive that holds what `make install` installs, so that the same build has the same checksum.
func pack(builds fs.FS, platform, version string) ([]byte, error) {
	program, err := fs.ReadFile(builds, platform)
	if err != nil {
		return nil, err
	}
	goos, _, _ := strings.Cut(platform, "_")
	header := &zip.FileHeader{Name: toolbox.ProgramName(goos, version), Method: zip.Deflate}
	header.SetMode(0o755)
	var packed bytes.Buffer
	zipper := zip.NewWriter(&packed)
	entry, err := zipper.CreateHeader(header)
	if err == nil {
		_, err = entry.Write(program)
	}
	err = errors.Join(err, zipper.Close())
	return packed.Bytes(), err
}

func platformsIn(mirror string) []string {
	archives, _ := filepath.Glob(filepath.Join(mirror, "*", "rancher", "rancher2", stem+"*_*_*.zip"))
	var platforms []string
	for _, path := range archives {
		_, platform, _ := strings.Cut(strings.TrimPrefix(filepath.Base(path), stem), "_")
		platforms = append(platforms, strings.TrimSuffix(platform, ".zip"))
	}
	return slices.Compact(slices.Sorted(slices.Values(platforms)))
}
