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

func (s oldStates) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	var state mapping.Raw
	if req.RawState != nil && json.Unmarshal(req.RawState.JSON, (*wire.Object)(&state)) == nil && state != nil && s.types[req.TypeName].Fields.FillNulls(state) {
		filled, err := json.Marshal(state)
		if err != nil {
			return nil, err
		}
		req.RawState = &tfprotov6.RawState{JSON: filled}
	}
	return s.Server.UpgradeResourceState(ctx, req)
}
