package fields

import (
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
)

// YAML declares a string that holds a YAML or JSON mapping, which is an object
// on the wire and compares by meaning.
func YAML(description string) Field {
	return String(description).Check(check.YAML).Equal(check.SameYAML).ClearsToNull().Convert(Codec{
		ToWire:   func(value any) (any, error) { return check.ParseYAML(shared.AsString(value)) },
		FromWire: func(wire any) any { return check.FormatYAML(shared.AsObject(wire)) },
	})
}
