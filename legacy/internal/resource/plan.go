package resource

import (
	"context"
	"reflect"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
)

// PlanResourceChange has the SDK diff the proposed state once that is settled. The SDK's own diff suppression sees
// one flattened string at a time, and so cannot compare lists or blocks.
func (s *server) PlanResourceChange(
	ctx context.Context, req *tfprotov5.PlanResourceChangeRequest,
) (*tfprotov5.PlanResourceChangeResponse, error) {
	of := s.resources[req.TypeName]
	if of == nil {
		return s.GRPCProviderServer.PlanResourceChange(ctx, req)
	}
	raw, err := unpack(req.PriorState, req.Config, req.ProposedNewState)
	if err != nil {
		return nil, err
	}
	request := lifecycle.Request{Prior: raw[0], Config: raw[1], Plan: raw[2]}
	resp := &tfprotov5.PlanResourceChangeResponse{PlannedPrivate: req.PriorPrivate, UnsafeToUseLegacyTypeSystem: true}
	differ := func(settled mapping.Raw) (_ mapping.Raw, replaces bool, err error) {
		// Most resources of most plans have no change, and the SDK is slow to find that out.
		if reflect.DeepEqual(settled, request.Prior) {
			return request.Prior.Clone(), false, nil
		}
		again := *req
		again.ProposedNewState, err = pack(settled)
		if err != nil {
			return nil, false, err
		}
		diffed, err := s.GRPCProviderServer.PlanResourceChange(ctx, &again)
		if err != nil {
			return nil, false, err
		}
		resp = diffed
		state, err := unpack(resp.PlannedState)
		return state[0], len(resp.RequiresReplace) > 0, err
	}
	clients, _ := s.provider.Meta().(*shared.Clients)
	planned := of().PlanChange(ctx, clients, request, differ)
	resp.Diagnostics = append(resp.Diagnostics, diagnostics(planned.Problems)...)
	for _, name := range planned.Replacing {
		resp.RequiresReplace = append(resp.RequiresReplace, attributePath(name))
	}
	resp.PlannedState, err = pack(planned.State)
	return resp, err
}
