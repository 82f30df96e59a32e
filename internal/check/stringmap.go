package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/wire"
)

// ParseStringMap reads a JSON object as Terraform reads a map of strings: a number or a boolean
// becomes its text, and a null is left out. Its errors quote no value, since those may be secrets.
func ParseStringMap(text string) (map[string]string, error) {
	text = strings.TrimPrefix(text, "\ufeff")
	var object wire.Object
	if !json.Valid([]byte(text)) || object.UnmarshalJSON([]byte(text)) != nil || object == nil {
		return nil, errors.New("must be a JSON object, such as jsonencode({ key = \"value\" })")
	}
	if _, err := decodeStream(text); errors.As(err, &duplicateError{}) {
		return nil, err
	}
	entries := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		switch value := object[key].(type) {
		case nil:
		case map[string]any, []any:
			return nil, fmt.Errorf("has an object or a list at key %q, where a string is needed: "+
				"wrap it in jsonencode()", key)
		default:
			entries[key] = wire.AsString(value)
		}
	}
	return entries, nil
}

// StringMap accepts a JSON object whose values are strings, numbers, booleans or null.
func StringMap(value string) error {
	_, err := ParseStringMap(value)
	return err
}
