package manifests

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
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

// keyedItems is the part of a tree that is about a list which is merged item by item.
type keyedItems struct {
	// names are the members that tell the items apart. A set has none.
	names []string
	trees map[string]wire.Object
}

func itemsIn(tree wire.Object) (keyed keyedItems) {
	for step, inner := range tree {
		item := itemOfStep(step)
		if item == nil {
			continue
		}
		if keyed.trees == nil {
			keyed.trees = map[string]wire.Object{}
			if step[0] == 'k' {
				keyed.names = slices.Sorted(maps.Keys(wire.AsObject(item)))
			}
		}
		keyed.trees[keyed.key(item)] = wire.AsObject(inner)
	}
	return keyed
}

// itemOfStep returns the JSON value in a step "k:<JSON>" or "v:<JSON>", and nil for any other step.
func itemOfStep(step string) any {
	var holder wire.Object
	if strings.HasPrefix(step, "k:") || strings.HasPrefix(step, "v:") {
		_ = holder.UnmarshalJSON([]byte(`{"item":` + step[2:] + "}")) // A step that is no JSON names no item.
	}
	return holder["item"]
}

// byKey indexes the items of a list.
func (k keyedItems) byKey(list any) map[string]any {
	items := map[string]any{}
	for _, item := range wire.AsList(list) {
		items[k.key(item)] = item
	}
	return items
}

func (k keyedItems) key(item any) string {
	if k.names == nil {
		return Digest(item)
	}
	values := make([]string, len(k.names))
	for i, name := range k.names {
		// A port's protocol is the one key that manifests leave to its default.
		if values[i] = wire.AsString(wire.AsObject(item)[name]); values[i] == "" && name == "protocol" {
			values[i] = "TCP"
		}
	}
	return fmt.Sprintf("%q", values)
}

// Merged returns a manifest with more fields. Its error names a field to which the two give different values.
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
			return nil, fmt.Errorf("%s", key)
		}
	}
	return merged, nil
}
