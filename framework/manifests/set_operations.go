package manifests

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests/sets"
	"terraform-provider-rancher2/shared/wire"
)

const (
	// membersNote has each sets.Member in the private state, without its entry in `objects`.
	membersNote = "members"
	// shrunkNote is set from a refresh that has found an object gone until the next apply.
	shrunkNote = "shrunk"
)

func setOf(clients *shared.Clients, values mapping.Values, name string) sets.Set {
	return sets.Set{
		Clients: clients, Cluster: values.String("cluster_id"), Name: name,
		Ignored:          parseAll(values.Strings("ignore_fields"), sets.ParseIgnoreRule),
		WriteOnlyVersion: values.Int(contentVersion),
		WaitForReady:     values.Bool("wait_for_ready"),
		AdoptExisting:    values.Bool("adopt_existing"),
		ForceDestroy:     values.Bool("force_destroy"),
	}
}

func inventoryOf(state mapping.Values, notes wire.Object) sets.Inventory {
	var noted sets.Inventory
	recode(notes[membersNote], &noted)
	inventory := sets.Inventory{}
	for key, shown := range state.StringMap("objects") {
		member := noted[key]
		member.Shown = shown
		inventory[key] = member
	}
	return inventory
}

// recode converts between the members and their note. A damaged note is as good as none.
func recode(from, to any) {
	encoded, _ := json.Marshal(from) //nolint:errchkjson // Both forms are plain JSON.
	_ = json.Unmarshal(encoded, to)
}

func asAttribute(entries map[string]string) map[string]any {
	attribute := map[string]any{}
	for key, entry := range entries {
		attribute[key] = entry
	}
	return attribute
}

func saveSet(call *lifecycle.Call, set sets.Set, inventory sets.Inventory, lastApply string) {
	var note wire.Object
	recode(inventory, &note)
	call.Notes[membersNote] = note
	objects := map[string]any{}
	for key, member := range inventory {
		objects[key] = member.Shown
	}
	call.Save(set.Cluster+"/"+set.Name, mapping.Values{"name": set.Name, "objects": objects, "last_apply": lastApply})
}

func (f *parsedFiles) applySet(ctx context.Context, call *lifecycle.Call) error {
	content, err := f.content(call.Config)
	if err != nil {
		return fmt.Errorf("content %w", err)
	}
	set := setOf(call.Clients, call.Values, cmp.Or(call.Prior.String("name"), sets.NewName()))
	// What a refresh compares depends on the ignored fields, and is learnt from an apply.
	resend := call.Op == lifecycle.OpUpdate && call.Changed("ignore_fields")
	inventory, err := set.Apply(ctx, inventoryOf(call.Prior, call.Notes), content, resend)
	delete(call.Notes, successorNote)
	switch {
	case err == nil:
		delete(call.Notes, shrunkNote)
		saveSet(call, set, inventory, applyComplete)
	case call.Op == lifecycle.OpUpdate:
		saveSet(call, set, inventory, updateFailed)
	case len(inventory) > 0:
		saveSet(call, set, inventory, createFailed)
		return fmt.Errorf("%w.\n\nThe objects that were created stay. The next plan shows the set as tainted and "+
			"replaced, but its apply keeps them and carries on", err)
	}
	return err
}

func readSet(ctx context.Context, call *lifecycle.Call) error {
	set := setOf(call.Clients, call.Values, call.Values.String("name"))
	if shared.PurposeOf(ctx) == shared.Importing {
		inventory, err := set.Import(ctx)
		if err == nil {
			saveSet(call, set, inventory, applyComplete)
		}
		return err
	}
	prior, lastApply := inventoryOf(call.Values, call.Notes), call.Values.String("last_apply")
	inventory, err := set.Refresh(ctx, prior)
	if err != nil {
		return err
	}
	if len(inventory) < len(prior) {
		call.Notes[shrunkNote] = true
	}
	if lastApply == createFailed {
		shared.Warn(ctx, "The creation of a manifest set failed half way",
			"Terraform plans to replace the tainted set %q. That apply keeps the objects that are still in "+
				"the content, and carries on. Only a destroy deletes them.", call.ID())
	}
	saveSet(call, set, inventory, lastApply)
	return nil
}

func deleteSet(ctx context.Context, call *lifecycle.Call) error {
	set := setOf(call.Clients, call.Values, call.Values.String("name"))
	keep := keptForSuccessor(ctx, call)
	// If this destroy fails, Terraform may store the private state that it was given.
	delete(call.Notes, successorNote)
	return set.Delete(ctx, inventoryOf(call.Values, call.Notes), keep)
}
