package check

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"terraform-provider-rancher2/shared"
)

const (
	// maxYAMLBytes is above what Kubernetes stores in one object.
	maxYAMLBytes = 4 << 20
	maxYAMLDepth = 200
)

var (
	errTooDeep        = fmt.Errorf("is nested deeper than the limit of %d levels", maxYAMLDepth)
	errTooManyAliases = fmt.Errorf("has aliases that expand past the limit: %d MiB in all, and 100 times the document's own values", maxYAMLBytes>>20)
)

// quotedInput matches where the YAML library quotes the document, which may hold secrets.
var quotedInput = regexp.MustCompile("(?s)`.*`|'[^']{2,}'|(key|value): .*")

// ParseYAML reads a YAML 1.1 or JSON mapping as Rancher and Helm do. An empty
// document is an empty mapping.
func ParseYAML(text string) (shared.Object, error) {
	if len(text) > maxYAMLBytes {
		return nil, fmt.Errorf("is larger than the limit of %d MiB", maxYAMLBytes>>20)
	}
	if text = Dedent(text); aliasesExpandTooFar(text) {
		return nil, errTooManyAliases
	}
	encoded, err := yaml.YAMLToJSON([]byte(text))
	switch {
	case err == nil:
	case strings.Contains(err.Error(), "exceeded max depth"):
		return nil, errTooDeep
	case strings.Contains(err.Error(), "excessive aliasing"):
		return nil, errTooManyAliases
	default:
		return nil, fmt.Errorf("is not valid YAML: %s", quotedInput.ReplaceAllString(strings.TrimPrefix(err.Error(), "yaml: "), "..."))
	}
	var object shared.Object
	if object.UnmarshalJSON(encoded) != nil {
		return nil, errors.New("must be a YAML mapping, with `key: value` lines, and not a list or a single value")
	}
	if depth(map[string]any(object)) > maxYAMLDepth {
		return nil, errTooDeep
	}
	return object.Clone(), nil
}

// aliasesExpandTooFar measures without expanding. The library counts aliases, and not the text that they repeat.
func aliasesExpandTooFar(text string) bool {
	var document yamlv3.Node
	if !strings.Contains(text, "&") || yamlv3.Unmarshal([]byte(text), &document) != nil {
		return false
	}
	sizes := map[*yamlv3.Node]int{}
	var size func(*yamlv3.Node) int
	size = func(node *yamlv3.Node) int {
		if node.Alias != nil {
			// An anchor comes before its aliases.
			return sizes[node.Alias]
		}
		total := len(node.Value) + 1
		for _, child := range node.Content {
			total = min(total+size(child), maxYAMLBytes+1)
		}
		if node.Anchor != "" {
			sizes[node] = total
		}
		return total
	}
	return size(&document) > maxYAMLBytes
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

// documentStart is the line between two documents of a manifest.
var documentStart = regexp.MustCompile(`(?m)^---[ \t]*(#.*)?\r?$`)

// SameManifest is SameYAML for a series of documents, of which the empty ones do not count.
func SameManifest(a, b string) bool {
	return (a == "") == (b == "") && slices.EqualFunc(Documents(a), Documents(b), SameYAML)
}

// Documents returns those of a YAML text that are not empty. ParseYAML reads only the first.
func Documents(text string) []string {
	return slices.DeleteFunc(documentStart.Split(Dedent(text), -1), func(document string) bool { return SameYAML(document, "") })
}

// FormatYAML writes a mapping with sorted keys, and an empty one as "".
func FormatYAML(object shared.Object) string {
	text, err := yaml.Marshal(object)
	if err != nil || len(object) == 0 {
		return ""
	}
	return string(text)
}
