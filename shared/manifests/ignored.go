package manifests

import (
	"errors"
	"strings"

	"terraform-provider-rancher2/shared/manifests/fieldpath"
	"terraform-provider-rancher2/shared/wire"
)

// ParseIgnored reads an entry of ignore_fields. Its error completes a sentence about the argument.
func ParseIgnored(text string) (fieldpath.Path, error) {
	path, err := fieldpath.Parse(text)
	if err != nil {
		return path, err
	}
	for _, identity := range identityPaths() {
		if path.Touches(strings.Split(identity, ".")...) {
			return path, errors.New("must not cover apiVersion, kind, metadata.name or metadata.namespace, " +
				"which say what object is meant")
		}
	}
	// A Secret's stringData is sent, and stored, as data.
	if inner, is := strings.CutPrefix(path.String(), "stringData"); is && path.Touches("stringData") {
		return fieldpath.Parse("data" + inner)
	}
	return path, nil
}

// OwnershipDigest sums up which fields of an object are in a tree of owned fields, leaving out the ignored ones.
// It holds no value, and it changes when somebody else changes or removes one of those fields.
func OwnershipDigest(live, owned wire.Object, ignored []fieldpath.Path) string {
	part := wire.AsObject(extract(live, owned))
	return Digest(shapeOf(fieldpath.Remove(part, ignored)))
}

// shapeOf keeps the keys of a value, and nothing of its scalars. It returns nil for a map with nothing left in it.
func shapeOf(value any) any {
	if items := wire.AsList(value); items != nil {
		shapes := make([]any, len(items))
		for i, item := range items {
			shapes[i] = shapeOf(item)
		}
		return shapes
	}
	if wire.AsObject(value) == nil {
		return true
	}
	shapes := map[string]any{}
	for key, member := range wire.AsObject(value) {
		if shape := shapeOf(member); shape != nil {
			shapes[key] = shape
		}
	}
	if len(shapes) == 0 {
		return nil
	}
	return shapes
}
