package bridge

import (
	"context"
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/vmihailenco/msgpack/v5"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
)

// ListResource asks the list resource for identities alone. Each state comes from the type's own import and read, so a
// configuration that Terraform generates from the state matches a later import.
func (s identities) ListResource(
	ctx context.Context, req *tfprotov6.ListResourceRequest,
) (*tfprotov6.ListResourceServerStream, error) {
	bare := *req
	bare.IncludeResource = false
	listed, err := s.Server.ListResource(ctx, &bare)
	if err != nil || !req.IncludeResource {
		return listed, err
	}
	return &tfprotov6.ListResourceServerStream{Results: func(push func(tfprotov6.ListResourceResult) bool) {
		// Terraform stops at a result that has no identity. So the warnings about an object that is left out go with
		// the next result.
		var pending []*tfprotov6.Diagnostic
		for result := range s.withStates(shared.ForQuery(ctx), req.TypeName, listed.Results) {
			result.Diagnostics, pending = append(pending, result.Diagnostics...), nil
			if result.Identity == nil && !failed(result.Diagnostics) {
				pending = result.Diagnostics
			} else if !push(result) {
				return
			}
		}
		if len(pending) > 0 {
			push(tfprotov6.ListResourceResult{Diagnostics: pending})
		}
	}}, nil
}

// parallelReads is how many listed objects are read at once, as many as Terraform refreshes at once.
const parallelReads = 10

// withStates yields the results in their order, each with its state.
func (s identities) withStates(
	ctx context.Context, typeName string, results iter.Seq[tfprotov6.ListResourceResult],
) iter.Seq[tfprotov6.ListResourceResult] {
	return func(yield func(tfprotov6.ListResourceResult) bool) {
		for chunk := range slices.Chunk(slices.Collect(results), parallelReads) {
			var reads sync.WaitGroup
			for i := range chunk {
				result := &chunk[i]
				if result.Identity == nil || failed(result.Diagnostics) {
					continue
				}
				reads.Go(func() {
					if err := s.readListed(ctx, typeName, result); err != nil {
						problem := failure("Cannot read a listed "+typeName, err)
						result.Diagnostics = append(result.Diagnostics, problem...)
					}
				})
			}
			reads.Wait()
			for _, result := range chunk {
				if !yield(result) {
					return
				}
			}
		}
	}
}

// readListed fills in a result's state. An object that has gone since it was listed loses its identity.
func (s identities) readListed(ctx context.Context, typeName string, result *tfprotov6.ListResourceResult) error {
	imported, err := s.ImportResourceState(ctx, &tfprotov6.ImportResourceStateRequest{
		TypeName: typeName, Identity: result.Identity,
	})
	if err != nil {
		return err
	}
	result.Diagnostics = append(result.Diagnostics, imported.Diagnostics...)
	if failed(result.Diagnostics) {
		return nil
	}
	blank := imported.ImportedResources[0]
	read, err := s.ReadResource(ctx, &tfprotov6.ReadResourceRequest{
		TypeName: typeName, CurrentState: blank.State, Private: blank.Private,
	})
	if err != nil {
		return err
	}
	result.Resource, result.Identity, result.Diagnostics = read.NewState, read.NewIdentity,
		append(result.Diagnostics, read.Diagnostics...)
	return nil
}

// GenerateResourceConfig leaves out Rancher's own labels and annotations. In a configuration, a label such as
// cattle.io/last-login would be a change in every plan after the user's next login.
func (s identities) GenerateResourceConfig(
	ctx context.Context, req *tfprotov6.GenerateResourceConfigRequest,
) (*tfprotov6.GenerateResourceConfigResponse, error) {
	resp, err := s.Server.GenerateResourceConfig(ctx, req)
	if err != nil || resp.Config == nil {
		return resp, err
	}
	config, err := unpack(resp.Config)
	if err != nil {
		return nil, err
	}
	changes := map[string]any{"timeouts": nil}
	for _, name := range []string{"labels", "annotations"} {
		var keys map[string]string
		_ = msgpack.Unmarshal(config[name], &keys) // Most often there are none.
		maps.DeleteFunc(keys, wire.ServerOwnedKey)
		changes[name] = nil
		if len(keys) > 0 {
			changes[name] = keys
		}
	}
	// A binding names its subject in one argument only, so that an edit of the subject cannot miss the other.
	for kept, left := range map[string]string{"user_id": "user_principal_id", "group_principal_id": "group_id"} {
		if config.text(kept) != "" {
			changes[left] = nil
		}
	}
	resp.Config, err = config.with(changes)
	return resp, err
}
