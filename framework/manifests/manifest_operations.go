package manifests

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/manifests/fieldpath"
	"terraform-provider-rancher2/shared/manifests/readiness"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// importedNote is in the private state from an import until the first apply.
const importedNote = "unapplied"

func applyManifest(ctx context.Context, call *lifecycle.Call) error {
	ctx = withHiddenValues(ctx, call.Values)
	m, whole, err := objectToWrite(call)
	if err != nil {
		return err
	}
	live, err := writeManifest(ctx, call, m, whole)
	if err != nil {
		return manifests.Redacted(ctx, err)
	}
	noteApplied(call, live, manifests.OwnFields(live))

	live, err = m.Await(ctx, live, goalOf(call.Values))
	values := mapping.Values{"status": statusOf(ctx, call, live)}
	if err != nil {
		// The next plan then shows the wait as a change, so the next apply waits again.
		values["wait_for"], values["wait_for_ready"] = []any{}, nil
	}
	saveObject(call, m, values)
	return manifests.Redacted(ctx, err)
}

func writeManifest(
	ctx context.Context, call *lifecycle.Call, m *manifests.Manifest, whole wire.Object,
) (wire.Object, error) {
	if call.Op == lifecycle.OpCreate {
		return m.Create(ctx, whole)
	}
	if call.Notes.Bool(importedNote) {
		return m.Adopt(ctx, whole)
	}
	live, err := m.Apply(ctx, whole)
	if err != nil {
		return nil, err
	}
	return m.CleanUp(ctx, part(call.Prior, shownPart), whole, live)
}

func goalOf(values mapping.Values) readiness.Goal {
	goal := readiness.Goal{Ready: values.Bool("wait_for_ready")}
	for _, block := range values.Objects("wait_for") {
		if path, err := fieldpath.Parse(block.String("field")); err == nil {
			goal.Fields = append(goal.Fields, readiness.Field{Path: path, Value: block.String("value")})
			continue
		}
		status := cmp.Or(block.String("status"), "True")
		goal.Conditions = append(goal.Conditions, readiness.Condition{Type: block.String("condition"), Status: status})
	}
	return goal
}

// statusOf returns an object's status in JSON. A controller may quote the spec there, so sensitive values are blanked.
func statusOf(ctx context.Context, call *lifecycle.Call, live wire.Object) string {
	if call.Values.UsesWriteOnly(hiddenPart) || call.Notes[ownedNote] != nil {
		// A refresh would not know what to blank.
		return "{}"
	}
	// Blanking a value as short as "1" or "web" would only deface addresses and names.
	const shortestBlanked = 6
	secrets := slices.DeleteFunc(mapping.InnerSecrets(call.Values[hiddenPart]), func(secret string) bool {
		return len(secret) < shortestBlanked
	})
	status := blanked(rest.WithOnlySecrets(ctx, secrets...), live.Object("status").Clone())
	encoded, _ := json.Marshal(status) //nolint:errchkjson // It came as JSON.
	return string(encoded)
}

// blanked replaces, in place, the secrets of ctx in each string of a value.
func blanked(ctx context.Context, value any) any {
	if text, isText := value.(string); isText {
		return rest.Redact(ctx, text)
	}
	for i, item := range wire.AsList(value) {
		wire.AsList(value)[i] = blanked(ctx, item)
	}
	for key, member := range wire.AsObject(value) {
		wire.AsObject(value)[key] = blanked(ctx, member)
	}
	return value
}

func readManifest(ctx context.Context, call *lifecycle.Call) error {
	m, err := storedObject(call)
	if err != nil {
		return err
	}
	live, err := m.Get(withHiddenValues(ctx, call.Values))
	if err != nil {
		return err
	}
	var values mapping.Values
	if call.Values.String(shownPart) == "" {
		call.Notes[importedNote] = true
		values = mapping.Values{shownPart: check.FormatYAML(manifests.Authored(live)), hiddenPart: nil}
	} else {
		values = observedParts(call, live, manifests.OwnFields(live))
	}
	values["status"] = statusOf(ctx, call, live)
	saveObject(call, m, values)
	return nil
}

func deleteManifest(ctx context.Context, call *lifecycle.Call) error {
	m, err := storedObject(call)
	if err != nil {
		return err
	}
	return m.Delete(ctx)
}
