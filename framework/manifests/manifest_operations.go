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
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// The notes in the private state. Without them a refresh takes a request more, and may plan one needless update.
const (
	pluralNote  = "plural"
	respeltNote = "respelt"
	// importedNote stands from an import until the first apply.
	importedNote = "unapplied"
	// ownedNote is the digest of the names of the fields that the write-only part set.
	ownedNote = "owned"
)

// stored returns the object of a state.
func stored(call *lifecycle.Call) (*manifests.Manifest, error) {
	id, ok := manifests.ParseID(call.ID())
	if !ok {
		return nil, fmt.Errorf("the id is not that of a %s: remove it from the state, and import it again", typeName)
	}
	m := manifests.New(call.Clients, id, part(call.Values, shownPart).String("apiVersion"))
	m.Plural = call.Notes.String(pluralNote)
	return m, nil
}

func save(call *lifecycle.Call, m *manifests.Manifest, values mapping.Values) {
	call.Notes[pluralNote] = m.Plural
	values["kind"], values["name"], values["namespace"] = m.ID.Kind, m.ID.Name, m.ID.Namespace
	call.Save(m.ID.String(), values)
}

func apply(ctx context.Context, call *lifecycle.Call) error {
	manifest, hidden := part(call.Values, shownPart), part(call.Values, hiddenPart)
	writeOnly := call.Config.UsesWriteOnly(hiddenPart)
	ctx = rest.WithSecrets(ctx, mapping.InnerSecrets(call.Values[hiddenPart])...)
	whole, err := manifests.Merged(manifest, hidden)
	if err != nil {
		return fmt.Errorf("manifest and the sensitive fields give different values to %w", err)
	}
	m := manifests.New(call.Clients, manifests.IDOf(call.Values.String("cluster_id"), manifest), manifest.String("apiVersion"))
	write, imported := m.Apply, call.Notes.Bool(importedNote)
	switch have, _ := manifests.ParseID(call.ID()); {
	case call.Op == lifecycle.OpCreate:
		write = m.Create
	case !sameObject(m.ID, have):
		return fmt.Errorf("manifest now names %q, which the plan could not know: apply again, to replace the object", m.ID)
	case imported:
		write = m.Adopt
	}
	live, err := write(ctx, whole)
	if err == nil && !imported {
		live, err = m.RemoveRespelt(ctx, part(call.Prior, shownPart), whole, live)
	}
	if err != nil {
		return err
	}
	if staying := manifests.StayingFields(part(call.Prior, shownPart), whole, live); len(staying) > 0 && !imported {
		shared.Warn(ctx, "A field stays, since somebody else sets it too", "%q still has %s, which another manager has set as well.", m.ID, strings.Join(staying, ", "))
	}
	clear(call.Notes)
	if writeOnly && len(hidden) > 0 {
		call.Notes[ownedNote] = manifests.Digest(manifests.OwnFieldsBeyond(manifest, live))
	}
	drift := driftOf(call, live)
	drift.Learn(manifest)
	if !writeOnly {
		// The notes are stored, so they must hold nothing of a write-only value.
		drift.Learn(hidden)
	}
	call.Notes.Set(respeltNote, drift.Respelt)

	var conditions []manifests.Condition
	for _, block := range call.Values.Objects("wait_for") {
		conditions = append(conditions, manifests.Condition{Type: block.String("condition"), Status: cmp.Or(block.String("status"), "True")})
	}
	values := mapping.Values{}
	if err = m.Await(ctx, live, conditions); err != nil {
		// So that the next apply waits again, and does not pass in silence.
		values["wait_for"] = []any{}
	}
	save(call, m, values)
	return err
}

func driftOf(call *lifecycle.Call, live wire.Object) manifests.Drift {
	return manifests.Drift{
		Live: live, Respelt: call.Notes.Object(respeltNote).Clone(),
		Discreet: call.Values.String(hiddenPart) != "" || call.Values.UsesWriteOnly(hiddenPart) || call.Notes[ownedNote] != nil,
	}
}

func read(ctx context.Context, call *lifecycle.Call) error {
	m, err := stored(call)
	if err != nil {
		return err
	}
	live, err := m.Get(rest.WithSecrets(ctx, mapping.InnerSecrets(call.Values[hiddenPart])...))
	if err != nil {
		return err
	}
	if call.Values.String(shownPart) == "" {
		call.Notes[importedNote] = true
		save(call, m, mapping.Values{shownPart: check.FormatYAML(manifests.Authored(live)), hiddenPart: nil})
		return nil
	}
	values, drift, drifted := mapping.Values{}, driftOf(call, live), false
	for _, name := range []string{shownPart, hiddenPart} {
		if text := call.Values.String(name); text != "" {
			values[name] = check.RewriteYAML(text, drift.Observed(part(call.Values, name)))
			drifted = drifted || values[name] != text
		}
	}
	// No write-only value can be compared, but whoever changes or removes one takes it from us.
	if owned := call.Notes.String(ownedNote); owned != "" && !drifted {
		// A state of format 2 may have the digest of all our fields.
		if owned != manifests.Digest(manifests.OwnFieldsBeyond(part(call.Values, shownPart), live)) && owned != manifests.Digest(manifests.OwnFields(live)) {
			values[writeOnlyVersion] = nil
		}
	}
	save(call, m, values)
	return nil
}

func remove(ctx context.Context, call *lifecycle.Call) error {
	m, err := stored(call)
	if err != nil {
		return err
	}
	return m.Delete(ctx)
}
