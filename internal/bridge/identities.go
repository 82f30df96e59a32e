package bridge

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/internal/mapping/applied"
)

// identities gives resources an identity, from outside both halves. It never passes an identity to a half, and derives
// each from the state that the half returns. So an old CLI or an old state, which sends no identity, needs no special
// case.
type identities struct {
	applied.Server
	byType map[string]catalog.Identity
}

func packIdentity(value tftypes.Value) (*tfprotov6.ResourceIdentityData, error) {
	packed, err := tfprotov6.NewDynamicValue(value.Type(), value)
	return &tfprotov6.ResourceIdentityData{IdentityData: &packed}, err
}

// identityOf returns nil for an object that does not exist, or whose id is not known yet.
func identityOf(identity catalog.Identity, packed *tfprotov6.DynamicValue) (*tfprotov6.ResourceIdentityData, error) {
	state, err := unpack(packed)
	if value, whole := identity.OfState(state.text); err == nil && whole {
		return packIdentity(value)
	}
	return nil, err
}

func (s identities) GetResourceIdentitySchemas(
	ctx context.Context, req *tfprotov6.GetResourceIdentitySchemasRequest,
) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	resp, err := s.Server.GetResourceIdentitySchemas(ctx, req)
	if err != nil {
		return nil, err
	}
	if resp.IdentitySchemas == nil {
		resp.IdentitySchemas = map[string]*tfprotov6.ResourceIdentitySchema{}
	}
	for name, identity := range s.byType {
		resp.IdentitySchemas[name] = identity.Schema()
	}
	return resp, nil
}

func (s identities) UpgradeResourceIdentity(
	ctx context.Context, req *tfprotov6.UpgradeResourceIdentityRequest,
) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	identity, ours := s.byType[req.TypeName]
	if !ours {
		return s.Server.UpgradeResourceIdentity(ctx, req)
	}
	value, err := req.RawIdentity.Unmarshal(identity.Schema().ValueType())
	if err != nil {
		return nil, fmt.Errorf("reading the stored identity of a %s: %w", req.TypeName, err)
	}
	packed, err := packIdentity(value)
	return &tfprotov6.UpgradeResourceIdentityResponse{UpgradedIdentity: packed}, err
}

func (s identities) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	identity, ours := s.byType[req.TypeName]
	if !ours {
		return s.Server.ReadResource(ctx, req)
	}
	req.CurrentIdentity = nil
	resp, err := s.Server.ReadResource(ctx, req)
	if err == nil {
		resp.NewIdentity, err = identityOf(identity, resp.NewState)
	}
	return resp, err
}

func (s identities) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	identity, ours := s.byType[req.TypeName]
	if !ours {
		return s.Server.PlanResourceChange(ctx, req)
	}
	req.PriorIdentity = nil
	resp, err := s.Server.PlanResourceChange(ctx, req)
	if err == nil {
		resp.PlannedIdentity, err = identityOf(identity, resp.PlannedState)
	}
	return resp, err
}

func (s identities) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	identity, ours := s.byType[req.TypeName]
	if !ours {
		return s.Server.ApplyResourceChange(ctx, req)
	}
	req.PlannedIdentity = nil
	resp, err := s.Server.ApplyResourceChange(ctx, req)
	if err == nil {
		resp.NewIdentity, err = identityOf(identity, resp.NewState)
	}
	return resp, err
}

func (s identities) ImportResourceState(
	ctx context.Context, req *tfprotov6.ImportResourceStateRequest,
) (*tfprotov6.ImportResourceStateResponse, error) {
	identity, ours := s.byType[req.TypeName]
	if !ours {
		return s.Server.ImportResourceState(ctx, req)
	}
	switchedOff := map[string]any{}
	if req.ID == "" && req.Identity != nil && req.Identity.IdentityData != nil {
		var invalid error
		req.ID, invalid = identity.ImportID(req.Identity)
		if invalid != nil {
			return &tfprotov6.ImportResourceStateResponse{
				Diagnostics: failure("Invalid identity of a "+req.TypeName, invalid),
			}, nil
		}
		for _, name := range identity.SwitchedOff {
			switchedOff[name] = false
		}
	}
	req.Identity = nil
	resp, err := s.Server.ImportResourceState(ctx, req)
	if err != nil {
		return nil, err
	}
	for _, imported := range resp.ImportedResources {
		state, err := unpack(imported.State)
		if err != nil {
			return nil, err
		}
		imported.State, err = state.with(switchedOff)
		if err != nil {
			return nil, err
		}
		imported.Identity, err = identityOf(identity, imported.State)
		if err != nil {
			return nil, err
		}
	}
	return resp, nil
}

func failure(summary string, err error) []*tfprotov6.Diagnostic {
	return []*tfprotov6.Diagnostic{
		{Severity: tfprotov6.DiagnosticSeverityError, Summary: summary, Detail: err.Error() + "."},
	}
}
