package manifests

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
)

// Copies returns the annotations in which kubectl, Rancher and Fleet keep a copy of an object.
// That copy includes a Secret's values.
func Copies() []string {
	return []string{"kubectl.kubernetes.io/last-applied-configuration", "objectset.rio.cattle.io/applied"}
}

// IsSecret reports whether a manifest is that of a Secret.
func IsSecret(manifest wire.Object) bool {
	return manifest.String("apiVersion") == "v1" && strings.EqualFold(manifest.String("kind"), "Secret")
}

// SecretPart names the part of a Secret's manifest that holds values. It returns "" if there is none.
func SecretPart(manifest wire.Object) string {
	switch {
	case !IsSecret(manifest):
		return ""
	case !wire.IsZero(manifest["data"]):
		return "data"
	case !wire.IsZero(manifest["stringData"]):
		return "stringData"
	}
	for _, key := range Copies() {
		if manifest.Object("metadata.annotations")[key] != nil {
			return "annotation " + key
		}
	}
	return ""
}

// SplitSecret divides a live object into what may be shown and a Secret's values, which are nil for any other kind.
func SplitSecret(live wire.Object) (shown, secret wire.Object) {
	shown = live.Clone()
	shown.Delete("metadata.managedFields")
	for _, key := range append(Copies(), shared.CreateMarker) {
		delete(shown.Object("metadata.annotations"), key)
	}
	if len(shown.Object("metadata.annotations")) == 0 {
		shown.Delete("metadata.annotations")
	}
	if IsSecret(live) {
		secret = wire.Object{"data": live.Object("data").Clone()}
		delete(shown, "data")
	}
	return shown, secret
}

// WithEncodedData returns a Secret with its stringData moved into data, and any other manifest as it is.
// Kubernetes would record the owner of stringData, which it does not store, and so would never remove a key.
func WithEncodedData(manifest wire.Object) wire.Object {
	// The sensitive part of a Secret's manifest has no kind.
	mayBeSecret := IsSecret(manifest) || manifest["kind"] == nil
	if !mayBeSecret || manifest["stringData"] == nil {
		return manifest
	}
	encoded, data := manifest.Clone(), manifest.Object("data").Clone()
	for key, value := range manifest.Object("stringData") {
		if value != nil {
			data[key] = base64.StdEncoding.EncodeToString([]byte(wire.AsString(value)))
		}
	}
	encoded.Set("data", data)
	delete(encoded, "stringData")
	return encoded
}

// Merged joins the shown and the sensitive part of a manifest.
// Its error is the path of a field to which the two give different values.
func Merged(manifest, more wire.Object) (wire.Object, error) {
	merged := manifest.Clone()
	for key, value := range more.Clone() {
		switch have := merged[key]; {
		case have == nil:
			merged[key] = value
		case wire.AsObject(have) != nil && wire.AsObject(value) != nil:
			inner, err := Merged(wire.AsObject(have), wire.AsObject(value))
			if err != nil {
				return nil, fmt.Errorf("%s.%w", key, err)
			}
			merged[key] = map[string]any(inner)
		case value != nil && !wire.SameJSON(have, value):
			return nil, errors.New(key)
		}
	}
	return merged, nil
}
