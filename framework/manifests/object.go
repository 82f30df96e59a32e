package manifests

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/manifests/fieldpath"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// This file has the steps that a manifest and a patch have in common.

// The notes in the private state. Without them a refresh takes one more request, and may plan one needless update.
const (
	pluralNote  = "plural"
	respeltNote = "respelt"
	// ownedNote is the digest of the names of the fields that the write-only part set.
	ownedNote = "owned"
)

// storedObject returns the object of a state.
func storedObject(call *lifecycle.Call) (*manifests.Manifest, error) {
	id, ok := manifests.ParseID(call.ID())
	if !ok {
		return nil, errors.New("the id in the state names no Kubernetes object. " +
			"Remove the resource from the state, and import it again")
	}
	m := manifests.New(call.Clients, id, part(call.Values, shownPart).String("apiVersion"))
	m.Plural, m.Ignored = call.Notes.String(pluralNote), ignoredIn(call.Values)
	return m, nil
}

// configuredObject returns the object that some values name, and its manifest with both parts merged.
func configuredObject(clients *shared.Clients, values mapping.Values) (*manifests.Manifest, wire.Object, error) {
	manifest := part(values, shownPart)
	whole, err := manifests.Merged(manifest, part(values, hiddenPart))
	if err != nil {
		return nil, nil, fmt.Errorf("manifest and the sensitive fields give different values to %w", err)
	}
	m := manifests.New(clients, manifests.IDOf(values.String("cluster_id"), manifest), manifest.String("apiVersion"))
	m.Ignored = ignoredIn(values)
	return m, whole, nil
}

// objectToWrite is configuredObject for a create or an update. An update must still name the object of its state.
func objectToWrite(call *lifecycle.Call) (*manifests.Manifest, wire.Object, error) {
	m, whole, err := configuredObject(call.Clients, call.Values)
	have, _ := manifests.ParseID(call.ID())
	if err == nil && call.Op == lifecycle.OpUpdate && !sameObject(m.ID, have) {
		err = fmt.Errorf("manifest now names %q, which the plan could not know. "+
			"Apply again, to replace the resource", m.ID)
	}
	return m, whole, err
}

// sameObject compares what a manifest asks for with an id, which has no namespace if its kind has none.
func sameObject(want, have manifests.ID) bool {
	return want.Group == have.Group && strings.EqualFold(want.Kind, have.Kind) && want.Name == have.Name &&
		(have.Namespace == "" || cmp.Or(want.Namespace, "default") == have.Namespace)
}

func ignoredIn(values mapping.Values) []fieldpath.Path {
	return parseAll(values.Strings("ignore_fields"), manifests.ParseIgnored)
}

// withHiddenValues returns a context whose errors and logs show no value of the sensitive part.
func withHiddenValues(ctx context.Context, values mapping.Values) context.Context {
	return rest.WithSecrets(ctx, mapping.InnerSecrets(values[hiddenPart])...)
}

func saveObject(call *lifecycle.Call, m *manifests.Manifest, values mapping.Values) {
	call.Notes[pluralNote] = m.Plural
	values["kind"], values["name"], values["namespace"] = m.ID.Kind, m.ID.Name, m.ID.Namespace
	call.Save(m.ID.String(), values)
}

// planIdentity plans a replacement if the manifest names another object. It reports whether a dry run is due.
func planIdentity(p *lifecycle.Plan) (dryRun bool) {
	manifest := part(p.Config, shownPart)
	want := manifests.IDOf("", manifest)
	have, _ := manifests.ParseID(p.ID)
	switch {
	case len(manifest) == 0:
		return false
	case p.ID == "":
		p.Set("name", want.Name)
	case !sameObject(want, have):
		p.Replace(shownPart)
		return false
	case p.Changes("cluster_id") || !p.Changes(shownPart, hiddenPart):
		return false
	}
	return mayDryRun(p, hiddenPart, "ignore_fields")
}

// mayDryRun reports whether dry runs are wanted, and the cluster and some other arguments are known.
func mayDryRun(p *lifecycle.Plan, needed ...string) bool {
	isUnknown := func(name string) bool { return !mapping.Known(p.Config[name]) }
	needed = append(needed, "cluster_id", "skip_dry_run")
	return !p.Config.Bool("skip_dry_run") && !slices.ContainsFunc(needed, isUnknown)
}

func driftOf(call *lifecycle.Call, live wire.Object) manifests.Drift {
	hasHiddenPart := call.Values.String(hiddenPart) != "" || call.Values.UsesWriteOnly(hiddenPart)
	return manifests.Drift{
		Live: live, Respelt: call.Notes.Object(respeltNote).Clone(), Ignored: ignoredIn(call.Values),
		HasSecrets: hasHiddenPart || call.Notes[ownedNote] != nil,
	}
}

// hiddenOwnership sums up the fields that the sensitive part has set, given the tree of all that the resource owns.
func hiddenOwnership(call *lifecycle.Call, live, owned wire.Object) string {
	hidden := manifests.FieldsBeyond(part(call.Values, shownPart), owned)
	if ignored := ignoredIn(call.Values); len(ignored) > 0 {
		return manifests.OwnershipDigest(live, hidden, ignored)
	}
	return manifests.Digest(hidden)
}

// noteApplied replaces the notes with what later refreshes need to know of the answer to an apply.
func noteApplied(call *lifecycle.Call, live, owned wire.Object) {
	clear(call.Notes)
	hidden, writeOnly := part(call.Values, hiddenPart), call.Config.UsesWriteOnly(hiddenPart)
	if writeOnly && len(hidden) > 0 {
		call.Notes[ownedNote] = hiddenOwnership(call, live, owned)
	}
	drift := driftOf(call, live)
	drift.Learn(part(call.Values, shownPart))
	if !writeOnly {
		// The notes are stored, so they must hold nothing of a write-only value.
		drift.Learn(hidden)
	}
	call.Notes.Set(respeltNote, drift.Respelt)
}

// observedParts returns the documents of a state with the values that the live object has now.
func observedParts(call *lifecycle.Call, live, owned wire.Object) mapping.Values {
	values, drift, drifted := mapping.Values{}, driftOf(call, live), false
	for _, name := range []string{shownPart, hiddenPart} {
		if text := call.Values.String(name); text != "" {
			values[name] = check.RewriteYAML(text, drift.Observed(part(call.Values, name)))
			drifted = drifted || values[name] != text
		}
	}
	// A write-only value cannot be compared, but whoever changes or removes one takes its ownership from us.
	// A state of format 2 may have the digest of all our fields.
	noted := call.Notes.String(ownedNote)
	if noted != "" && !drifted && noted != hiddenOwnership(call, live, owned) && noted != manifests.Digest(owned) {
		values[writeOnlyVersion] = nil
	}
	return values
}
