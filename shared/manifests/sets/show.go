package sets

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"

	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/manifests/fieldpath"
	"terraform-provider-rancher2/shared/wire"
)

// The content is sensitive, so a plan shows each object in the attribute `objects`, and an apply writes the objects
// whose entries there differ from the state's. An entry is JSON, of which Terraform prints only the lines that change.

const (
	// remarkKey holds the remark in an entry that has only an object's identity, and not its manifest.
	remarkKey = "#"

	changedOutside = "changed outside Terraform"
	notApplied     = "not applied yet"
	writeOnly      = "from content_wo, version %d"
	imported       = "imported"

	// hiddenValue stands for a value of a Secret. Its number rises with each change, so that the plan shows one.
	hiddenValue = "(sensitive value, revision %d)"
	// changedValue is what a refresh makes of hiddenValue when the value in the cluster differs.
	changedValue = "(sensitive value, revision %d, " + changedOutside + ")"
)

// Plan returns the entries that the inventory will have once the content is applied.
func (s Set) Plan(prior Inventory, content Content) map[string]string {
	entries := map[string]string{}
	for key, manifest := range content {
		entries[key] = s.show(manifest, prior[key])
	}
	return entries
}

func (s Set) show(manifest wire.Object, prior Member) string {
	if s.WriteOnlyVersion != 0 {
		return remarked(manifest, fmt.Sprintf(writeOnly, s.WriteOnlyVersion))
	}
	shown, ignored := manifest, s.ignoredIn(manifests.IDOf("", manifest))
	if manifests.IsSecret(manifest) {
		shown = withHiddenValues(manifest, prior)
	}
	if len(ignored) > 0 && prior.Shown != "" {
		if before := prior.shown(); before[remarkKey] == nil {
			shown = fieldpath.Copy(shown, before, ignored)
		}
	}
	return encode(shown)
}

// IsAtVersion reports whether every object was applied from this version of write-only content, and has not changed.
func (inventory Inventory) IsAtVersion(version int) bool {
	for _, member := range inventory {
		if member.shown()[remarkKey] != fmt.Sprintf(writeOnly, version) {
			return false
		}
	}
	return true
}

func withHiddenValues(secret wire.Object, prior Member) wire.Object {
	shown, before := secret.Clone(), prior.shown().StringMap("data")
	for key, digest := range digestsOf(secret) {
		revision := revisionOf(before[key])
		if prior.Secrets[key] != digest || before[key] != fmt.Sprintf(hiddenValue, revision) {
			revision++
		}
		shown.Object("data")[key] = fmt.Sprintf(hiddenValue, revision)
	}
	return shown
}

// revisionOf returns the number in a hidden value, or 0.
func revisionOf(hidden string) (revision int) {
	_, _ = fmt.Sscanf(hidden, strings.TrimSuffix(hiddenValue, ")"), &revision) // A new key has none.
	return revision
}

// digestsOf returns the digest of each value of a Secret.
func digestsOf(secret wire.Object) map[string]string {
	digests := map[string]string{}
	for key, value := range secret.Object("data") {
		if value == nil {
			continue
		}
		// Kubernetes stores the bytes, however their base64 was wrapped.
		if decoded, err := base64.StdEncoding.DecodeString(wire.AsString(value)); err == nil {
			value = decoded
		}
		digests[key] = manifests.Digest(value)
	}
	return digests
}

// observed returns a member's entry with the values that its live object has now.
func (s Set) observed(member Member, live wire.Object) string {
	shown := member.shown()
	ignored := s.ignoredIn(manifests.IDOf("", shown))
	switch {
	case manifests.SetOf(live) != s.Name:
		return remarked(shown, changedOutside)
	case member.Owned != "" && member.Owned != manifests.OwnershipDigest(live, manifests.OwnFields(live), ignored):
		return remarked(shown, changedOutside)
	case shown[remarkKey] != nil:
		return member.Shown
	}
	drift := manifests.Drift{Live: live, Respelt: member.Respelt, Ignored: ignored}
	now := drift.Observed(withoutValues(shown))
	if manifests.IsSecret(shown) && shown["data"] != nil {
		now["data"] = observedValues(shown.Object("data"), member.Secrets, digestsOf(live))
		now = fieldpath.Copy(now, shown, ignored)
	}
	return encode(now)
}

// withoutValues leaves out the values of a Secret, which are compared by their digests.
func withoutValues(manifest wire.Object) wire.Object {
	if !manifests.IsSecret(manifest) {
		return manifest
	}
	without := manifest.Clone()
	delete(without, "data")
	return without
}

func observedValues(hidden wire.Object, applied, live map[string]string) map[string]any {
	now := map[string]any{}
	for key, value := range hidden {
		switch {
		case value == nil, live[key] != "" && live[key] == applied[key]:
			now[key] = value
		case live[key] != "":
			now[key] = fmt.Sprintf(changedValue, revisionOf(wire.AsString(value)))
		}
	}
	return now
}

// remarked returns an entry that has only an object's identity and a remark.
func remarked(manifest wire.Object, remark string) string {
	entry := manifests.IdentityOf(manifest)
	entry[remarkKey] = remark
	return encode(entry)
}

func encode(entry wire.Object) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(entry) //nolint:errchkjson // It came as JSON.
	return strings.TrimSuffix(text.String(), "\n")
}
