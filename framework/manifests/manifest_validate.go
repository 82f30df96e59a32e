package manifests

import (
	"fmt"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/wire"
)

// part returns one of the documents, or nil if it is unknown or not valid.
func part(values mapping.Values, name string) wire.Object {
	object, _ := check.ParseYAML(values.String(name)) // validateParts has reported the error.
	return object
}

// invalid gives its error no path: Terraform would print that attribute's source, which may be a Secret.
func invalid(name, format string, args ...any) mapping.Problems {
	return mapping.Problems{{Summary: "Invalid " + name, Detail: fmt.Sprintf(format, args...)}}
}

// validateParts checks the documents of a manifest or a patch.
func validateParts(config mapping.Values) mapping.Problems {
	manifest := part(config, shownPart)
	if text, known := config[shownPart].(string); known {
		if err := check.KubernetesObject(text); err != nil {
			return invalid(shownPart, "manifest %v.", err)
		}
	}
	if secret := manifests.SecretPart(manifest); secret != "" {
		return invalid(shownPart, "Every plan would show this Secret's %s. Move that to sensitive_fields or, "+
			"to keep it out of the state too, to sensitive_fields_wo.", secret)
	}
	// The write-only value also stands in the place of sensitive_fields. A message names the one that is set.
	secretPart := hiddenPart
	if config[writeOnlyPart] != nil {
		secretPart = writeOnlyPart
	}
	more, err := check.ParseYAML(config.String(secretPart))
	if err != nil {
		return invalid(secretPart, "%s %v.", secretPart, err)
	}
	whole, err := manifests.Merged(manifest, more)
	switch {
	case err != nil:
		return invalid(secretPart, "manifest and %s give different values to %v. Set that field in only one of them.",
			secretPart, err)
	case len(manifest) > 0 && manifests.IDOf("", whole) != manifests.IDOf("", manifest):
		return invalid(secretPart, "%s has a metadata.namespace, which belongs in manifest.", secretPart)
	case check.TextMaps(whole) != nil:
		return invalid(secretPart, "%s %v.", secretPart, check.TextMaps(whole))
	}
	if len(manifest) == 0 || manifests.IsCustomResource(manifest) {
		return nil
	}
	for _, name := range []string{shownPart, secretPart} {
		if found := findRepeat("", part(config, name)); found != nil {
			return invalid(name, "%s %s", name, found.describe(name == shownPart))
		}
	}
	return nil
}

func validateManifest(config mapping.Values) mapping.Problems {
	if problems := validateParts(config); problems != nil {
		return problems
	}
	for _, block := range config.Objects("wait_for") {
		hasCondition, hasField := !wire.IsZero(block["condition"]), !wire.IsZero(block["field"])
		switch {
		case !mapping.Known(block):
		case hasCondition == hasField:
			return invalid("wait_for", "Each wait_for block needs either condition or field.")
		case hasCondition && !wire.IsZero(block["value"]):
			return invalid("wait_for", "value goes with field. Give what a condition must be in status.")
		case hasField && !wire.IsZero(block["status"]):
			return invalid("wait_for", "status goes with condition. Give what a field must be in value.")
		}
	}
	return nil
}
