package manifests

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/manifests/fieldpath"
	"terraform-provider-rancher2/shared/wire"
)

// Drift compares manifests with their live object, in the fields that they set and no others.
type Drift struct {
	Live wire.Object
	// Respelt has, by path, the digest of each value that the server stored in another form than it was sent:
	// "500m" for 0.5, a list with its defaults filled in, or nothing for a false.
	Respelt wire.Object
	// Discreet compares even a map that is written whole key by key, since it may also hold a secret.
	Discreet bool
	// Ignored are the fields that are never compared.
	Ignored []fieldpath.Path

	learning bool
	// custom is set for a custom resource, whose controller may respell it at any time.
	custom bool
}

// Learn fills Respelt, from the answer to an apply.
func (d Drift) Learn(manifest wire.Object) {
	d.learning = true
	d.Observed(manifest)
}

// Observed returns the manifest with each value as it is now, and without those that are gone.
func (d Drift) Observed(manifest wire.Object) wire.Object {
	live, want := fieldpath.Copy(d.Live.Clone(), WithEncodedData(manifest), d.Ignored), manifest.Clone()
	d.custom = IsCustomResource(live)
	if IsSecret(live) {
		text := wire.Object{}
		for key, value := range live.StringMap("data") {
			decoded, _ := base64.StdEncoding.DecodeString(value) // Kubernetes stores nothing else.
			text[key] = strings.ToValidUTF8(string(decoded), "?")
		}
		live.Set("stringData", text)
		d.Discreet = true
	}
	ignored := slices.Concat(identityPaths(), serverPaths(manifest), []string{"status"})
	for _, path := range ignored {
		want.Delete(path)
	}
	observed := wire.AsObject(d.value("", want, live, fieldsOf(live, func(wire.Object) bool { return true }))).Clone()
	for _, path := range ignored {
		parent, name := manifest, path
		if inner, nested := strings.CutPrefix(path, "metadata."); nested {
			parent, name = manifest.Object("metadata"), inner
		}
		if value, has := parent[name]; has {
			observed.Set(path, value)
		}
	}
	return observed
}

// value returns nil for what is gone. The managers' tree says how far Kubernetes takes a value apart: where it ends, the value is one.
func (d Drift) value(path string, want, live any, tree wire.Object) any {
	whole := tree != nil && len(tree) == 0 && path != ""
	keyed := itemsIn(tree)
	switch object := wire.AsObject(want); {
	case object != nil && (len(object) > 0 && live == nil || wire.AsObject(live) != nil && (!whole || d.Discreet)):
		observed := map[string]any{}
		for key, member := range object {
			if member == nil {
				observed[key] = nil
			} else if now := d.value(path+"/"+key, member, wire.AsObject(live)[key], wire.AsObject(tree["f:"+key])); now != nil {
				observed[key] = now
			}
		}
		omittedAsEmpty := d.custom && sameInGo(want, nil)
		if live == nil && len(observed) == 0 && !omittedAsEmpty {
			return nil
		}
		return observed
	case wire.AsList(want) != nil && len(keyed.trees) > 0:
		held, observed := keyed.byKey(live), []any{}
		for _, item := range wire.AsList(want) {
			key := keyed.key(item)
			if now := d.value(path+"/"+key, item, held[key], keyed.trees[key]); now != nil {
				observed = append(observed, now)
			}
		}
		return observed
	case wire.SameJSON(want, live), d.custom && sameInGo(want, live):
		return want
	}
	digest := Digest(live)
	if d.custom && d.Respelt[path] != digest {
		digest = Digest(essenceOf(live))
	}
	if d.learning {
		d.Respelt[path] = digest
	}
	if d.Respelt[path] == digest {
		return want
	}
	return live
}

// Digest is a short stand-in for a JSON value.
func Digest(value any) string {
	encoded, _ := json.Marshal(value) //nolint:errchkjson // It came as JSON.
	return fmt.Sprintf("%.12x", sha256.Sum256(encoded))
}
