package bridge

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rancher2/internal/mapping/applied"
)

// twinPlans has a port's twin plan an update that the port would show otherwise.
//
// Terraform lets the framework plan an argument only as it is configured or as it was. So a port
// would show other people's labels as removed, plan an update for another spelling, and contradict
// itself when a value that was unknown turns out unchanged. The SDK may plan what will really happen.
// The port still carries the plan out, and Terraform holds it to that.
type twinPlans struct {
	applied.Server
	twins tfprotov6.ProviderServer
	// ported gives the type of each one's state.
	ported map[string]func() tftypes.Type
}

func (s twinPlans) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	port, err := s.Server.PlanResourceChange(ctx, req)
	if err != nil || s.ported[req.TypeName] == nil || failed(port.Diagnostics) {
		return port, err
	}
	ty := s.ported[req.TypeName]()
	prior, priorErr := req.PriorState.Unmarshal(ty)
	planned, plannedErr := port.PlannedState.Unmarshal(ty)
	if err := errors.Join(priorErr, plannedErr); err != nil || prior.IsNull() || planned.IsNull() || planned.Equal(prior) {
		return port, err
	}
	twin, err := s.twins.PlanResourceChange(ctx, req)
	if err != nil || failed(twin.Diagnostics) {
		return twin, err
	}
	other, err := twin.PlannedState.Unmarshal(ty)
	if err != nil || other.Equal(planned) && (len(twin.RequiresReplace) == 0) == (len(port.RequiresReplace) == 0) {
		return port, err
	}
	twin.PlannedPrivate = port.PlannedPrivate
	return twin, nil
}

func failed(diagnostics []*tfprotov6.Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d *tfprotov6.Diagnostic) bool { return d.Severity == tfprotov6.DiagnosticSeverityError })
}
