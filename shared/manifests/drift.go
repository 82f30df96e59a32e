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
	// HasSecrets has even an atomic map compared key by key, since its other keys may be secret.
	HasSecrets bool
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

// Observed returns the manifest with each value as it is now, and without the values that are gone.
func (d Drift) Observed(manifest wire.Object) wire.Object {
	// An ignored field is given the manifest's value, so it compares as equal.
	live := fieldpath.Copy(d.Live.Clone(), WithEncodedData(manifest), d.Ignored)
	want := manifest.Clone()
	d.custom = IsCustomResource(live)
	if IsSecret(live) {
		text := wire.Object{}
		for key, value := range live.StringMap("data") {
			decoded, _ := base64.StdEncoding.DecodeString(value) // Kubernetes stores nothing else.
			text[key] = strings.ToValidUTF8(string(decoded), "?")
		}
		live.Set("stringData", text)
		d.HasSecrets = true
	}
	uncompared := slices.Concat(identityPaths(), serverPaths(manifest), []string{"status"})
	for _, path := range uncompared {
		want.Delete(path)
	}
	allFields := fieldsOf(live, func(wire.Object) bool { return true })
	observed := wire.AsObject(d.value("", want, live, allFields)).Clone()
	for _, path := range uncompared {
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

// value returns what is observed of one value, or nil if the value is gone.
// The tree of managed fields says how far Kubernetes takes the value apart. Where the tree ends, the value is atomic.
func (d Drift) value(path string, want, live any, tree wire.Object) any {
	wanted, keyed := wire.AsObject(want), itemsIn(tree)
	isAtomic := tree != nil && len(tree) == 0 && path != ""
	isMissingMap := len(wanted) > 0 && live == nil
	isComparedByKey := wanted != nil && wire.AsObject(live) != nil && (!isAtomic || d.HasSecrets)
	switch {
	case isMissingMap, isComparedByKey:
		return d.members(path, wanted, live, tree)
	case wire.AsList(want) != nil && len(keyed.trees) > 0:
		held, observed := keyed.byKey(live), []any{}
		for _, item := range wire.AsList(want) {
			key := keyed.key(item)
			if now := d.value(path+"/"+key, item, held[key], keyed.trees[key]); now != nil {
				observed = append(observed, now)
			}
		}
		return observed
	case wire.SameJSON(want, live), d.custom && sameAfterRoundTrip(want, live):
		return want
	}
	digest := Digest(live)
	if d.custom && d.Respelt[path] != digest {
		digest = Digest(canonical(live))
	}
	if d.learning {
		d.Respelt[path] = digest
	}
	if d.Respelt[path] == digest {
		return want
	}
	return live
}

// members is value for a map that is compared key by key.
func (d Drift) members(path string, want wire.Object, live any, tree wire.Object) any {
	observed := map[string]any{}
	for key, member := range want {
		if member == nil {
			observed[key] = nil
			continue
		}
		if now := d.value(path+"/"+key, member, wire.AsObject(live)[key], wire.AsObject(tree["f:"+key])); now != nil {
			observed[key] = now
		}
	}
	omittedAsEmpty := d.custom && sameAfterRoundTrip(want, nil)
	if live == nil && len(observed) == 0 && !omittedAsEmpty {
		return nil
	}
	return observed
}

// Digest returns a short hash of a JSON value.
func Digest(value any) string {
	encoded, _ := json.Marshal(value) //nolint:errchkjson // It came as JSON.
	return fmt.Sprintf("%.12x", sha256.Sum256(encoded))
}
