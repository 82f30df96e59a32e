package identities

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// halves is the mux of the two.
type halves = tfprotov6.ProviderServerWithListResource //nolint:staticcheck // Until ProviderServer itself lists.

// server never shows the halves an identity, and works each one out from the state that they return.
// So an old CLI or an old state, which has none to send, needs no case of its own.
type server struct {
	halves
	identities map[string]Identity
}

// Wrap adds identities to a provider whose resources have none.
func Wrap(inner halves) tfprotov6.ProviderServer { return &server{inner, table()} }

func (s *server) GetResourceIdentitySchemas(ctx context.Context, req *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	resp, err := s.halves.GetResourceIdentitySchemas(ctx, req)
	if err != nil {
		return nil, err
	}
	if resp.IdentitySchemas == nil {
		resp.IdentitySchemas = map[string]*tfprotov6.ResourceIdentitySchema{}
	}
	for name, identity := range s.identities {
		resp.IdentitySchemas[name] = identity.Schema()
	}
	return resp, nil
}

func (s *server) UpgradeResourceIdentity(ctx context.Context, req *tfprotov6.UpgradeResourceIdentityRequest) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	identity, ours := s.identities[req.TypeName]
	if !ours {
		return s.halves.UpgradeResourceIdentity(ctx, req)
	}
	value, err := req.RawIdentity.Unmarshal(identity.Schema().ValueType())
	if err != nil {
		return nil, fmt.Errorf("the stored identity of a %s: %w", req.TypeName, err)
	}
	packed, err := identity.pack(value)
	return &tfprotov6.UpgradeResourceIdentityResponse{UpgradedIdentity: packed}, err
}

func (s *server) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	identity, ours := s.identities[req.TypeName]
	if !ours {
		return s.halves.ReadResource(ctx, req)
	}
	req.CurrentIdentity = nil
	resp, err := s.halves.ReadResource(ctx, req)
	if err == nil {
		resp.NewIdentity, err = identity.ofState(resp.NewState)
	}
	return resp, err
}

func (s *server) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	identity, ours := s.identities[req.TypeName]
	if !ours {
		return s.halves.PlanResourceChange(ctx, req)
	}
	req.PriorIdentity = nil
	resp, err := s.halves.PlanResourceChange(ctx, req)
	if err == nil {
		resp.PlannedIdentity, err = identity.ofState(resp.PlannedState)
	}
	return resp, err
}

func (s *server) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	identity, ours := s.identities[req.TypeName]
	if !ours {
		return s.halves.ApplyResourceChange(ctx, req)
	}
	req.PlannedIdentity = nil
	resp, err := s.halves.ApplyResourceChange(ctx, req)
	if err == nil {
		resp.NewIdentity, err = identity.ofState(resp.NewState)
	}
	return resp, err
}

func (s *server) ImportResourceState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	identity, ours := s.identities[req.TypeName]
	if !ours {
		return s.halves.ImportResourceState(ctx, req)
	}
	switchedOff := map[string]any{}
	if req.ID == "" && req.Identity != nil && req.Identity.IdentityData != nil {
		var invalid error
		if req.ID, invalid = identity.toImportID(req.Identity); invalid != nil {
			return &tfprotov6.ImportResourceStateResponse{Diagnostics: failure("Invalid identity of a "+req.TypeName, invalid)}, nil
		}
		for _, name := range identity.switchedOff {
			switchedOff[name] = false
		}
	}
	req.Identity = nil
	resp, err := s.halves.ImportResourceState(ctx, req)
	if err != nil {
		return nil, err
	}
	for _, imported := range resp.ImportedResources {
		state, err := unpack(imported.State)
		if err != nil {
			return nil, err
		}
		if imported.State, err = state.with(switchedOff); err != nil {
			return nil, err
		}
		if imported.Identity, err = identity.ofState(imported.State); err != nil {
			return nil, err
		}
	}
	return resp, nil
}

func failure(summary string, err error) []*tfprotov6.Diagnostic {
	return []*tfprotov6.Diagnostic{{Severity: tfprotov6.DiagnosticSeverityError, Summary: summary, Detail: err.Error() + "."}}
}
