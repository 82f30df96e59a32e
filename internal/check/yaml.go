package check

import (
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/yaml"

	"terraform-provider-rancher2/shared/wire"
)

// ParseYAML reads a YAML 1.1 or JSON mapping as Rancher and Helm do. Empty documents are skipped, and a text with no
// other document is an empty mapping. Anything that would be ignored, such as a second document, is an error.
func ParseYAML(text string) (wire.Object, error) {
	documents, err := decodeStream(text)
	documents = slices.DeleteFunc(documents, func(d document) bool { return string(d.json) == "{}" })
	switch {
	case err != nil:
		return nil, err
	case len(documents) == 0:
		return wire.Object{}, nil
	case len(documents) > 1:
		return nil, secondDocumentError{documents[1].line}
	}
	var object wire.Object
	if object.UnmarshalJSON(documents[0].json) != nil {
		return nil, errors.New("must be a YAML mapping, with `key: value` lines, and not a list or a single value")
	}
	return object, nil
}

type secondDocumentError struct{ line int }

func (e secondDocumentError) Error() string {
	return fmt.Sprintf("has a second YAML document at line %d, and Rancher takes one: "+
		"merge them, and take out the `---` between them", e.line)
}

// YAML accepts one YAML or JSON mapping.
func YAML(value string) error {
	_, err := ParseYAML(value)
	return err
}

// SameYAML reports whether two documents hold the same data.
func SameYAML(a, b string) bool {
	x, errX := ParseYAML(a)
	y, errY := ParseYAML(b)
	return errX == nil && errY == nil && wire.SameJSON(x, y)
}

// Manifest checks only the size and depth of a series of documents. The series is sent as text, and Kubernetes also
// reads some text that is not YAML, such as one JSON object after another.
func Manifest(value string) error {
	if _, err := decodeStream(value); errors.As(err, &limitError{}) {
		return err
	}
	return nil
}

// SameManifest is SameYAML for a series of documents. A text that does not parse equals only itself.
func SameManifest(a, b string) bool {
	x, errX := decodeStream(a)
	y, errY := decodeStream(b)
	return a == b || errX == nil && errY == nil && a != "" && b != "" &&
		slices.EqualFunc(x, y, func(x, y document) bool { return slices.Equal(x.json, y.json) })
}

// FormatYAML writes a mapping with sorted keys, and an empty one as "".
func FormatYAML(object wire.Object) string {
	text, err := yaml.Marshal(object)
	if err != nil || len(object) == 0 {
		return ""
	}
	return string(text)
}
