package check

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"

	"terraform-provider-rancher2/shared"
)

const (
	// maxYAMLBytes is above what Kubernetes stores in one object.
	maxYAMLBytes = 4 << 20
	maxYAMLDepth = 200
)

// quotedInput matches where the YAML library quotes the document, which may hold secrets.
var quotedInput = regexp.MustCompile("(?s)`.*`|'[^']{2,}'|(key|value): .*")

// ParseYAML reads a YAML 1.1 or JSON mapping as Rancher and Helm do. An empty
// document is an empty mapping. The library bounds the expansion of aliases.
func ParseYAML(text string) (shared.Object, error) {
	if len(text) > maxYAMLBytes {
		return nil, fmt.Errorf("is larger than the limit of %d MiB", maxYAMLBytes>>20)
	}
	encoded, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("is not valid YAML: %s", quotedInput.ReplaceAllString(strings.TrimPrefix(err.Error(), "yaml: "), "..."))
	}
	var object shared.Object
	if object.UnmarshalJSON(encoded) != nil {
		return nil, errors.New("must be a YAML mapping, with `key: value` lines, and not a list or a single value")
	}
	if depth(map[string]any(object)) > maxYAMLDepth {
		return nil, fmt.Errorf("is nested deeper than the limit of %d levels", maxYAMLDepth)
	}
	return object.Clone(), nil
}

func depth(value any) int {
	deepest := 0
	for _, item := range shared.AsObject(value) {
		deepest = max(deepest, depth(item)+1)
	}
	for _, item := range shared.AsList(value) {
		deepest = max(deepest, depth(item)+1)
	}
	return deepest
}

// YAML is what ParseYAML reads.
func YAML(value string) error {
	_, err := ParseYAML(value)
	return err
}

// SameYAML reports whether two documents hold the same data.
func SameYAML(a, b string) bool {
	x, errX := ParseYAML(a)
	y, errY := ParseYAML(b)
	return errX == nil && errY == nil && shared.SameJSON(x, y)
}

// FormatYAML writes a mapping with sorted keys, and an empty one as "".
func FormatYAML(object shared.Object) string {
	text, err := yaml.Marshal(object)
	if err != nil || len(object) == 0 {
		return ""
	}
	return string(text)
}
