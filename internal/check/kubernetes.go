package check

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/wire"
)

var (
	apiVersion = regexp.MustCompile(`^([a-z0-9][a-z0-9.-]*/)?[a-z][a-z0-9-]*$`)
	kindName   = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]*$`)
)

// APIVersion is "<group>/<version>", or "v1" for Kubernetes' core.
func APIVersion(value string) error {
	if !apiVersion.MatchString(value) || !strings.Contains(value, "/") && value != "v1" {
		return fmt.Errorf("must be \"v1\" or a group with its version, such as \"apps/v1\", not %q", value)
	}
	return nil
}

// Kind is the name of a Kubernetes type.
func Kind(value string) error {
	if !kindName.MatchString(value) {
		return fmt.Errorf("must be a kind such as \"Deployment\", not %q", value)
	}
	return nil
}

// ObjectName is the rule that the names of all kinds must pass. Most kinds have stricter rules too.
func ObjectName(value string) error {
	if value == "." || value == ".." || strings.ContainsAny(value, "/%") {
		return fmt.Errorf("must not be \".\" or \"..\", or hold a \"/\" or a \"%%\", and is %q", value)
	}
	return OneLine(value)
}

// KubernetesObject is the YAML or JSON of one object.
func KubernetesObject(value string) error {
	object, err := ParseYAML(value)
	var second secondDocumentError
	switch {
	case errors.As(err, &second):
		return fmt.Errorf("has a second YAML document at line %d, and a rancher2_manifest is one object: "+
			"use rancher2_manifest_set, which takes any number of documents", second.line)
	case err != nil:
		return err
	case strings.HasSuffix(object.String("kind"), "List") && object["items"] != nil:
		return errors.New("is a list, and a rancher2_manifest is one object: " +
			"use rancher2_manifest_set, which takes lists")
	}
	return kubernetesObject(object)
}

func kubernetesObject(object wire.Object) error {
	for _, field := range []struct {
		path string
		rule Rule
	}{{"apiVersion", APIVersion}, {"kind", Kind}, {"metadata.name", ObjectName}, {"metadata.namespace", DNSLabel}} {
		text, isText := object.Get(field.path).(string)
		switch {
		case !isText && object.Get(field.path) != nil:
			return fmt.Errorf("has a %s that YAML does not read as text: put it in quotes", field.path)
		case text == "" && field.path != "metadata.namespace":
			return fmt.Errorf("has no %s: add that field", field.path)
		case All(text, field.rule) != nil:
			return fmt.Errorf("has a %s that %w", field.path, field.rule(text))
		}
	}
	return TextMaps(object)
}

// TextMaps refuses the commonest mistake in a manifest: a number or a boolean where Kubernetes takes only text.
// Its error quotes no value.
func TextMaps(object wire.Object) error {
	paths := []string{"metadata.labels", "metadata.annotations"}
	if manifests.IsSecret(object) || object["apiVersion"] == "v1" && object["kind"] == "ConfigMap" {
		paths = append(paths, "data", "stringData")
	}
	for _, path := range paths {
		entries := object.Object(path)
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if _, isText := entries[key].(string); !isText && entries[key] != nil {
				return fmt.Errorf("has a value at the key %q of %s that YAML does not read as text: put it in quotes",
					key, path)
			}
		}
	}
	return nil
}
