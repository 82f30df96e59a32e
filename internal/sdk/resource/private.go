package resource

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"terraform-provider-rancher2/internal/mapping/applied"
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

func readNotes(private []byte) fields.Values { return readPrivate(private).Object(notesEntry).Clone() }

func writeNotes(private []byte, notes fields.Values) []byte {
	return writePrivate(private, notesEntry, notes)
}

func readPrivate(private []byte) shared.Object {
	var entries shared.Object
	_ = json.Unmarshal(private, &entries) // There is often none.
	return entries.Clone()
}

func writePrivate(private []byte, name string, entry any) []byte {
	entries := readPrivate(private)
	if shared.SameJSON(entries.Object(name).Clone(), entry) {
		return private
	}
	if entries[name] = entry; shared.SameJSON(entry, shared.Object{}) {
		delete(entries, name)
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

// ApplyResourceChange records what the user set.
func (s *Server) ApplyResourceChange(ctx context.Context, req *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	notes := readNotes(req.PlannedPrivate)
	resp, err := s.GRPCProviderServer.ApplyResourceChange(withNotes(ctx, notes), req)
	def, ours := s.definition(req.TypeName)
	if err != nil || !ours {
		return resp, err
	}
	values, err := decode(s.provider.ResourcesMap[req.TypeName], req.Config)
	if err != nil {
		return nil, err
	}
	failed := slices.ContainsFunc(resp.Diagnostics, func(d *tfprotov5.Diagnostic) bool { return d.Severity == tfprotov5.DiagnosticSeverityError })
	applied.From(ctx).Note(def.Fields.Configured(def.Fields.Values(values[0])), failed)
	resp.Private = writeNotes(resp.Private, notes)
	return resp, nil
}
