package mapping

import (
	"bytes"
	"encoding/base64"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared/wire"
)

// Form says which spellings of a value mean the same, and how the value is sent. Another spelling is no change, and
// the state keeps the user's. For a list or a map, Tidy and Same apply to each string.
type Form struct {
	// Name is the name of the function here that returns the form, and of the form's custom type in the framework half.
	Name string
	// Tidy gives the text that is checked, compared and sent.
	Tidy func(string) string
	// Same compares two tidied texts that are not equal.
	Same func(a, b string) bool
	// Stored gives the text for the state. It is only for an argument that the incumbent's states hold in another
	// spelling.
	Stored func(string) string
	// ToWire is not called for a cleared value, nor FromWire for an absent one.
	ToWire   func(value any) (any, error)
	FromWire func(held any) any
}

// Holds reports whether two texts mean the same.
func (form Form) Holds(a, b string) bool {
	a, b = form.Tidied(a), form.Tidied(b)
	switch {
	case a == b:
		return true
	case form.Same != nil:
		return form.Same(a, b)
	}
	return form.Stored != nil && form.Stored(a) == form.Stored(b)
}

// Tidied is the text that is checked, compared and sent.
func (form Form) Tidied(text string) string {
	if form.Tidy == nil {
		return text
	}
	return form.Tidy(text)
}

// Trimmed is text in which the space around it never counts.
func Trimmed() Form { return Form{Name: "Trimmed", Tidy: strings.TrimSpace} }

// CaseBlind is text in which letter case does not count.
func CaseBlind() Form { return Form{Name: "CaseBlind", Same: strings.EqualFold} }

// Document is a file, such as a script. It is sent as written, and only its last newline is no change.
func Document() Form {
	return Form{
		Name: "Document",
		Same: func(a, b string) bool { return strings.TrimRight(a, "\r\n") == strings.TrimRight(b, "\r\n") },
	}
}

// PEM is text that usually holds a certificate or a key. It is sent without a heredoc's indentation, which no parser
// accepts. A certificate that is given in base64 is sent as PEM.
func PEM() Form { return Form{Name: "PEM", Tidy: check.TidyPEM, Same: check.SamePEM} }

// Unindented is text that is sent with no space before any of its lines.
func Unindented() Form { return Form{Name: "Unindented", Tidy: check.Unindent} }

// Authority is a certificate authority in any usual encoding, and the base64 of its DER on the wire.
func Authority() Form { return Form{Name: "Authority", Tidy: check.AuthorityAsDER} }

// Base64 is base64 that may be wrapped.
func Base64() Form { return Form{Name: "Base64", Tidy: check.CleanBase64} }

// Base64PEM is the base64 of PEM in Terraform, and the PEM itself on the wire.
func Base64PEM() Form {
	return Form{
		Name: "Base64PEM", Same: check.SameBase64PEM,
		ToWire:   func(value any) (any, error) { return check.PEMFromBase64(wire.AsString(value)) },
		FromWire: func(held any) any { return base64.StdEncoding.EncodeToString([]byte(wire.AsString(held))) },
	}
}

// PEMBytes is PEM in Terraform, and its base64 on the wire, as Kubernetes holds any bytes.
func PEMBytes() Form {
	form := PEM()
	form.Name = "PEMBytes"
	form.ToWire = func(value any) (any, error) {
		return base64.StdEncoding.EncodeToString([]byte(wire.AsString(value))), nil
	}
	form.FromWire = func(held any) any {
		decoded, _ := check.DecodeBase64(wire.AsString(held)) // Kubernetes stores nothing else.
		return strings.ToValidUTF8(string(decoded), "?")
	}
	return form
}

// Duration is a length of time, which a controller may respell: "60s" as "1m0s".
func Duration() Form {
	return Form{Name: "Duration", Tidy: strings.ToLower, Same: func(a, b string) bool {
		x, errX := check.ParseDuration(a)
		y, errY := check.ParseDuration(b)
		return errX == nil && errY == nil && x == y
	}}
}

// YAML is a YAML or JSON mapping, which compares by meaning and is text on the wire.
func YAML() Form { return Form{Name: "YAML", Same: check.SameYAML} }

// YAMLObject is YAML that is an object on the wire.
func YAMLObject() Form {
	return Form{
		Name: "YAMLObject", Same: check.SameYAML,
		ToWire:   func(value any) (any, error) { return check.ParseYAML(wire.AsString(value)) },
		FromWire: func(held any) any { return check.FormatYAML(wire.AsObject(held)) },
	}
}

// The next three forms are for the arguments that the incumbent stores in another spelling than the configured one.
// In the SDK that is a state function. A new type has no use for them.

// StoredTrimmed is text that is sent as written, and stored without the space around it.
func StoredTrimmed() Form { return Form{Name: "StoredTrimmed", Stored: strings.TrimSpace} }

// StoredUnindented is Unindented text that is stored without the space around it.
func StoredUnindented() Form {
	form := Unindented()
	form.Name, form.Stored = "StoredUnindented", strings.TrimSpace
	return form
}

// StoredBase64PEM is Base64PEM that is stored without the space around the PEM.
func StoredBase64PEM() Form {
	form := Base64PEM()
	form.Name = "StoredBase64PEM"
	form.Stored = func(text string) string {
		decoded, err := check.DecodeBase64(text)
		if err != nil {
			return text
		}
		return base64.StdEncoding.EncodeToString(bytes.TrimSpace(decoded))
	}
	return form
}
