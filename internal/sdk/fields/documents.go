package fields

import (
	"encoding/base64"
	"strings"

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

// Document declares a string that holds a file, such as a script. It is sent as written, and only its last newline is no change.
func Document(description string) Field {
	return String(description).Equal(func(a, b string) bool { return strings.TrimRight(a, "\r\n") == strings.TrimRight(b, "\r\n") })
}

// PEM declares a string that usually holds a certificate or a key. It is sent
// without a heredoc's indentation, with which nothing could parse it.
func PEM(description string) Field {
	return String(description).Tidy(check.UnindentPEM).Equal(check.SamePEM)
}

// Base64PEM declares a string that is the base64 of PEM in Terraform, and the PEM itself on the wire.
func Base64PEM(description string) Field {
	return String(description).Equal(check.SameBase64PEM).Convert(Codec{
		ToWire:   func(value any) (any, error) { return check.PEMFromBase64(shared.AsString(value)) },
		FromWire: func(wire any) any { return base64.StdEncoding.EncodeToString([]byte(shared.AsString(wire))) },
	})
}
