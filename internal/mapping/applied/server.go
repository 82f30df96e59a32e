package applied

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"terraform-provider-rancher2/shared/wire"
)

// The private state is a JSON object in either half, and each drops or refuses the other's
// entries. So the record is taken out before a half is called, and put back afterwards.
const (
	entry, notesEntry = "applied", "notes"
	// formatOneEntry is where state format 1 kept its part of a record.
	formatOneEntry = "configured_keys"
)

// Server is a provider that also serves list resources and actions, which tfprotov6.ProviderServer does not yet
// require. A wrapper that embeds only ProviderServer hides them from Terraform.
type Server interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
	tfprotov6.ActionServer
}

type server struct{ Server }

// Wrap gives each call about a resource its record: see From.
func Wrap(inner Server) Server { return server{inner} }

func (s server) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	ctx, req.Private = takeOut(ctx, req.Private)
	resp, err := s.Server.ReadResource(ctx, req)
	if err == nil {
		resp.Private, err = From(ctx).putBack(resp.Private)
	}
	return resp, err
}

func (s server) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	ctx, req.PriorPrivate = takeOut(ctx, req.PriorPrivate)
	if req.PriorState == nil || slices.Equal(req.PriorState.MsgPack, []byte{msgpcode.Nil}) {
		// The new object of a replacement inherits nothing.
		ctx, _ = takeOut(ctx, nil)
	}
	resp, err := s.Server.PlanResourceChange(ctx, req)
	if err == nil {
		resp.PlannedPrivate, err = From(ctx).putBack(resp.PlannedPrivate)
	}
	return resp, err
}

func (s server) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	ctx, req.PlannedPrivate = takeOut(ctx, req.PlannedPrivate)
	resp, err := s.Server.ApplyResourceChange(ctx, req)
	if err == nil {
		resp.Private, err = From(ctx).putBack(resp.Private)
	}
	return resp, err
}

func (s server) ImportResourceState(
	ctx context.Context, req *tfprotov6.ImportResourceStateRequest,
) (*tfprotov6.ImportResourceStateResponse, error) {
	ctx, _ = takeOut(ctx, nil)
	resp, err := s.Server.ImportResourceState(ctx, req)
	for i := 0; err == nil && i < len(resp.ImportedResources); i++ {
		resp.ImportedResources[i].Private, err = From(ctx).putBack(resp.ImportedResources[i].Private)
	}
	return resp, err
}

// takeOut moves the record from a private state to a context.
func takeOut(ctx context.Context, private []byte) (context.Context, []byte) {
	r, entries := &Record{Notes: wire.Object{}}, entriesOf(private)
	if entries[entry] != nil || entries[notesEntry] != nil || entries[formatOneEntry] != nil {
		r.upgrade(entries[formatOneEntry])
		_ = json.Unmarshal(entries[entry], r) // Without a record, a plan removes no more than the incumbent's would.
		_ = json.Unmarshal(entries[notesEntry], &r.Notes)
		delete(entries, entry)
		delete(entries, notesEntry)
		delete(entries, formatOneEntry)
		private, _ = json.Marshal(entries) //nolint:errchkjson // It was just decoded.
	}
	return context.WithValue(ctx, contextKey{}, r), private
}

// upgrade reads state format 1, which lists a string argument that was set under the argument's own name.
func (r *Record) upgrade(stored []byte) {
	// The framework encodes each entry once more.
	var inner []byte
	if json.Unmarshal(stored, &inner) == nil {
		stored = inner
	}
	_ = json.Unmarshal(stored, &r.disguised) // There is often none.
	for name, keys := range r.disguised {
		if slices.Equal(keys, []string{name}) {
			r.Arguments = append(r.Arguments, name)
		}
	}
	slices.Sort(r.Arguments)
}

func (r *Record) putBack(private []byte) (_ []byte, err error) {
	if len(r.Keys)+len(r.Arguments)+len(r.Notes) == 0 {
		return private, nil
	}
	entries := entriesOf(private)
	if len(r.Keys)+len(r.Arguments) > 0 {
		entries[entry], err = json.Marshal(r)
	}
	if err == nil && len(r.Notes) > 0 {
		entries[notesEntry], err = json.Marshal(r.Notes)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(entries)
}

func entriesOf(private []byte) map[string]json.RawMessage {
	var entries map[string]json.RawMessage
	if json.Unmarshal(private, &entries) != nil || entries == nil {
		return map[string]json.RawMessage{}
	}
	return entries
}
