package bridge

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/shared/wire"
)

// oldStates completes a stored state before either half opens it: see mapping.Object.FillNulls.
type oldStates struct {
	applied.Server
	types map[string]lifecycle.Type
}

func (s oldStates) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	// A wire.Object keeps numbers exact. The half reports a state that does not decode.
	var state wire.Object
	if req.RawState == nil || json.Unmarshal(req.RawState.JSON, &state) != nil || state == nil {
		return s.Server.UpgradeResourceState(ctx, req)
	}
	if s.types[req.TypeName].Fields.FillNulls(mapping.Raw(state)) {
		filled, err := json.Marshal(state)
		if err != nil {
			return nil, err
		}
		req.RawState = &tfprotov6.RawState{JSON: filled}
	}
	return s.Server.UpgradeResourceState(ctx, req)
}
