package manifests

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/wire"
)

// part returns one of the documents. One that is unknown, or not valid, is nil.
func part(values mapping.Values, name string) wire.Object {
	object, _ := check.ParseYAML(values.String(name)) // validate has reported that.
	return object
}

// validate gives its errors no path: Terraform would print that attribute's source, which may be a Secret.
func validate(config mapping.Values) mapping.Problems {
	invalid := func(name, format string, args ...any) mapping.Problems {
		return mapping.Problems{{Summary: "Invalid " + name, Detail: fmt.Sprintf(format, args...)}}
	}
	manifest := part(config, shownPart)
	if text, known := config[shownPart].(string); known {
		if err := check.KubernetesObject(text); err != nil {
			return invalid(shownPart, "manifest %v.", err)
		}
	}
	if secret := manifests.SecretPart(manifest); secret != "" {
		return invalid(shownPart, "Every plan would show this Secret's %s. Move that to sensitive_fields or, to keep it out of the state too, to sensitive_fields_wo.", secret)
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
		return invalid(secretPart, "manifest and %s give different values to %v. Keep it in one of them.", secretPart, err)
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

// plan asks nothing of the cluster, which may not exist yet.
func plan(ctx context.Context, p *lifecycle.Plan) error {
	manifest := part(p.Config, shownPart)
	want := manifests.IDOf("", manifest)
	have, _ := manifests.ParseID(p.ID)
	switch {
	case len(manifest) == 0:
	case p.ID == "":
		p.Set("name", want.Name)
	case !sameObject(want, have):
		p.Replace(shownPart)
	case p.Notes.Bool(importedNote) && p.Changes(shownPart):
		shared.Warn(ctx, "The first apply after an import removes no field",
			"%q was imported with every field that it had. A line that this plan takes out of manifest leaves the state, and stays in the cluster.", p.ID)
	}
	return nil
}

// sameObject compares what a manifest asks for with an id, which has no namespace if its kind has none.
func sameObject(want, have manifests.ID) bool {
	return want.Group == have.Group && strings.EqualFold(want.Kind, have.Kind) && want.Name == have.Name &&
		(have.Namespace == "" || cmp.Or(want.Namespace, "default") == have.Namespace)
}
