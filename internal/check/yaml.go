package check

import (
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/yaml"

	"terraform-provider-rancher2/shared/wire"
)

// ParseYAML reads a YAML 1.1 or JSON mapping as Rancher and Helm do. Empty documents do not
// count, and a text with no other is an empty mapping. Nothing in the text goes unread.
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
	return fmt.Sprintf("has a second YAML document at line %d, and Rancher takes one: merge them, and take out the `---` between them", e.line)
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
	return errX == nil && errY == nil && wire.SameJSON(x, y)
}

// Manifest holds a series of documents to the limits, and to nothing else: it is sent as
// text, and Kubernetes also reads what is no YAML, such as one JSON object after another.
func Manifest(value string) error {
	if _, err := decodeStream(value); errors.As(err, &limitError{}) {
		return err
	}
	return nil
}

// SameManifest is SameYAML for a series of documents. A text that cannot be read to its end is the same only as itself.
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
