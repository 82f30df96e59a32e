package resource

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/shared"
)

// notesEntry is where Call.Notes stand in a resource's private state. A plan
// that asked Rancher instead could get another answer when it is repeated at apply.
const notesEntry = "notes"

type notesKey struct{}

func withNotes(ctx context.Context, notes fields.Values) context.Context {
	return context.WithValue(ctx, notesKey{}, notes)
}

func notesOf(ctx context.Context) fields.Values {
	if notes, ok := ctx.Value(notesKey{}).(fields.Values); ok {
		return notes
	}
	return fields.Values{}
}

func readPrivate(private []byte) shared.Object {
	var entries shared.Object
	_ = json.Unmarshal(private, &entries) // There is often none.
	return entries.Clone()
}

func readNotes(private []byte) fields.Values { return readPrivate(private).Object(notesEntry).Clone() }

func writeNotes(private []byte, notes fields.Values) []byte {
	entries := readPrivate(private)
	if shared.SameJSON(entries.Object(notesEntry).Clone(), notes) {
		return private
	}
	if entries[notesEntry] = notes; len(notes) == 0 {
		delete(entries, notesEntry)
	}
	updated, err := json.Marshal(entries)
	if err != nil {
		return private
	}
	return updated
}

// importedNote stands from an import until the read that follows it.
const importedNote = "imported"

// ImportResourceState marks the instance as one that has never been read.
func (s *Server) ImportResourceState(ctx context.Context, req *tfprotov5.ImportResourceStateRequest) (*tfprotov5.ImportResourceStateResponse, error) {
	resp, err := s.GRPCProviderServer.ImportResourceState(ctx, req)
	if err != nil {
		return nil, err
	}
	for _, imported := range resp.ImportedResources {
		imported.Private = writeNotes(imported.Private, fields.Values{importedNote: true})
	}
	return resp, nil
}

// ReadResource carries the resource's notes through a refresh.
func (s *Server) ReadResource(ctx context.Context, req *tfprotov5.ReadResourceRequest) (*tfprotov5.ReadResourceResponse, error) {
	notes := readNotes(req.Private)
	resp, err := s.GRPCProviderServer.ReadResource(withNotes(ctx, notes), req)
	if err == nil {
		resp.Private = writeNotes(resp.Private, notes)
	}
	return resp, err
}

// keepUnchanged puts the prior value back in the attributes that Unchanged names.
func (def Definition) keepUnchanged(prior, config, proposed cty.Value, notes fields.Values) cty.Value {
	if def.Unchanged == nil || !proposed.IsKnown() {
		return proposed
	}
	kept := proposed.AsValueMap()
	for _, name := range def.Unchanged(def.Fields.Values(prior), def.Fields.Values(config), notes) {
		kept[name] = prior.GetAttr(name)
	}
	return cty.ObjectVal(kept)
}
