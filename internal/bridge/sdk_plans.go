package bridge

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/legacy"
	"terraform-provider-rancher2/shared"
)

// sdkPlans has the SDK plan each port, and gives Terraform that plan wherever the port's own would differ.
//
// Terraform lets the framework plan an argument only as it is configured or as it was. So a port would show other
// people's labels as removed, plan an update for another spelling, and contradict itself when an unknown value turns
// out unchanged. The SDK may plan what will really happen. It works from the port's own schema and model, so the twin
// can be retired. The port still carries the plan out, and Terraform holds the port to that plan.
type sdkPlans struct {
	applied.Server
	sdk   tfprotov6.ProviderServer
	ports []lifecycle.Type
}

func withSDKPlans(
	ctx context.Context, server applied.Server, clients *shared.Clients, ports []lifecycle.Type,
) (applied.Server, error) {
	for _, port := range ports {
		if err := sdkCanPlan(port.Fields, port.Name+"."); err != nil {
			return nil, err
		}
	}
	sdk, err := upgrade(ctx, legacy.NewServer(clients, lifecycle.Types{Resources: ports}))
	return sdkPlans{server, sdk, ports}, err
}

// sdkCanPlan names an attribute of a port that the SDK would plan otherwise than its schema says.
func sdkCanPlan(fields mapping.Object, prefix string) error {
	for _, name := range fields.Names() {
		var lacks string
		switch f := fields[name]; {
		case f.HasPlanModifier:
			lacks = "runs no plan modifier of the framework's own: use those of package fw, or Behaviour.Plan"
		case f.AsObject:
			lacks = "has no objects: use fw.Block"
		case f.Default != nil && f.Kind >= mapping.KindList:
			lacks = "has no default for a collection"
		}
		if lacks != "" {
			return fmt.Errorf("%s%s: the SDK makes the plans of ports, and %s", prefix, name, lacks)
		}
		if err := sdkCanPlan(fields[name].Fields, prefix+name+"."); err != nil {
			return err
		}
	}
	return nil
}

func (s sdkPlans) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	i := slices.IndexFunc(s.ports, func(t lifecycle.Type) bool { return t.Name == req.TypeName })
	if i < 0 {
		return s.Server.PlanResourceChange(ctx, req)
	}
	var unpacked unpacker
	prior, config := unpacked.raw(req.PriorState), unpacked.raw(req.Config)
	if config == nil || unpacked.err != nil {
		// A destroy is the same in either half.
		return s.Server.PlanResourceChange(ctx, req)
	}
	// Terraform's own proposal keeps the prior value of what only the port calls computed.
	proposed, err := mapping.Pack(s.ports[i].Propose(prior, config, false))
	if err != nil {
		return nil, err
	}
	again := *req
	again.ProposedNewState = &tfprotov6.DynamicValue{MsgPack: proposed}
	sdk, err := s.sdk.PlanResourceChange(ctx, &again)
	if err != nil || failed(sdk.Diagnostics) {
		return sdk, err
	}
	sdkPlan := unpacked.raw(sdk.PlannedState)
	if reflect.DeepEqual(sdkPlan, prior) {
		// There is nothing to carry out, so the port need not be asked. That saves most of a plan's time.
		sdk.PlannedPrivate = req.PriorPrivate
		return sdk, unpacked.err
	}
	port, err := s.Server.PlanResourceChange(ctx, req)
	if err != nil || failed(port.Diagnostics) {
		return port, err
	}
	portPlan := unpacked.raw(port.PlannedState)
	sameAction := prior == nil || (len(sdk.RequiresReplace) == 0) == (len(port.RequiresReplace) == 0)
	if reflect.DeepEqual(portPlan, prior) || sameAction && reflect.DeepEqual(portPlan, sdkPlan) {
		return port, unpacked.err
	}
	sdk.PlannedPrivate = port.PlannedPrivate
	return sdk, unpacked.err
}

// unpacker decodes several values, and collects the errors.
type unpacker struct{ err error }

func (u *unpacker) raw(value *tfprotov6.DynamicValue) mapping.Raw {
	if value == nil {
		return nil
	}
	raw, err := mapping.Unpack(value.MsgPack)
	u.err = errors.Join(u.err, err)
	return raw
}

func failed(diagnostics []*tfprotov6.Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d *tfprotov6.Diagnostic) bool {
		return d.Severity == tfprotov6.DiagnosticSeverityError
	})
}
