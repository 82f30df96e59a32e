package mapping

import (
	"encoding/json"
	"regexp"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared/wire"
)

// HasSecrets reports whether any field is sensitive.
func (o Object) HasSecrets() bool {
	for _, f := range o {
		if f.Sensitive || f.Fields.HasSecrets() {
			return true
		}
	}
	return false
}

// credentialInURL matches a password or, where there is none, the token that stands in the user's place.
var credentialInURL = regexp.MustCompile(`^\s*https?://(?:[^/:\s]*:)?([^/\s]+?):?@[^/@\s]*(?:/|\s*$)`)

// Secrets returns every string that a sensitive field holds, and the password or token in any URL.
func (o Object) Secrets(values Values) []string {
	var secrets []string
	for name, f := range o {
		switch {
		case f.Kind == KindBlock:
			for _, block := range blocks(values[name]) {
				secrets = append(secrets, f.Fields.Secrets(block)...)
			}
		case f.WriteOnly:
			secrets = append(append(secrets, texts(values[name])...), InnerSecrets(values[name])...)
		case f.Sensitive:
			secrets = append(secrets, texts(values[name])...)
		case f.Kind == KindString:
			if match := credentialInURL.FindStringSubmatch(wire.AsString(values[name])); match != nil {
				secrets = append(secrets, match[1])
			}
		}
	}
	return secrets
}

// OptionalSecrets returns the paths of the sensitive arguments that have a value, and that a configuration may omit.
func (o Object) OptionalSecrets(values Values) (paths []string) {
	for _, name := range o.Names() {
		switch f := o[name]; {
		case wire.IsZero(values[name]):
		case f.Single:
			for _, path := range f.Fields.OptionalSecrets(values.Object(name + ".0")) {
				paths = append(paths, name+".0."+path)
			}
		case f.Sensitive && f.Optional && !f.Computed && !f.RequiredUnlessWriteOnly:
			paths = append(paths, name)
		}
	}
	return paths
}

// texts returns a string, or the strings of a list or a map.
func texts(value any) []string {
	var out []string
	add := func(v any) {
		if s, ok := v.(string); ok {
			out = append(out, s)
		}
	}
	add(value)
	for _, item := range wire.AsList(value) {
		add(item)
	}
	for _, item := range wire.AsObject(value) {
		add(item)
	}
	return out
}

// InnerSecrets returns the strings and numbers in a secret document, any of which a server might echo alone.
func InnerSecrets(value any) []string {
	var found []string
	var walk func(any)
	walk = func(value any) {
		switch value.(type) {
		case string, json.Number:
			found = append(found, wire.AsString(value))
		}
		for _, item := range wire.AsList(value) {
			walk(item)
		}
		for _, item := range wire.AsObject(value) {
			walk(item)
		}
	}
	document, _ := check.ParseYAML(wire.AsString(value)) // A password is no document.
	walk(document)
	return found
}
