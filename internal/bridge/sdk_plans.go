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

// sdkPlans has the SDK plan a change to a port that the framework would show otherwise.
//
// Terraform lets the framework plan an argument only as it is configured or as it was. So a port would show other
// people's labels as removed, plan an update for another spelling, and contradict itself when a value that was
// unknown turns out unchanged. The SDK may plan what will really happen. It goes by the port's own schema and
// model, so this outlives the twin. The port still carries the plan out, and Terraform holds it to that.
type sdkPlans struct {
	applied.Server
	sdk   tfprotov6.ProviderServer
	ports []lifecycle.Type
}

func withSDKPlans(ctx context.Context, server applied.Server, clients *shared.Clients, ports []lifecycle.Type) (applied.Server, error) {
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

func (s sdkPlans) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	port, err := s.Server.PlanResourceChange(ctx, req)
	i := slices.IndexFunc(s.ports, func(t lifecycle.Type) bool { return t.Name == req.TypeName })
	if err != nil || i < 0 || failed(port.Diagnostics) {
		return port, err
	}
	raw := func(value *tfprotov6.DynamicValue) mapping.Raw {
		unpacked, failure := mapping.Unpack(value.MsgPack)
		err = errors.Join(err, failure)
		return unpacked
	}
	prior, planned := raw(req.PriorState), raw(port.PlannedState)
	if err != nil || planned == nil || reflect.DeepEqual(planned, prior) {
		return port, err
	}
	// Terraform's own proposal keeps what only the port calls computed.
	again := *req
	again.ProposedNewState = &tfprotov6.DynamicValue{}
	if again.ProposedNewState.MsgPack, err = mapping.Pack(s.ports[i].Propose(prior, raw(req.Config), false)); err != nil {
		return nil, err
	}
	sdk, err := s.sdk.PlanResourceChange(ctx, &again)
	if err != nil || failed(sdk.Diagnostics) {
		return sdk, err
	}
	if reflect.DeepEqual(raw(sdk.PlannedState), planned) && (prior == nil || (len(sdk.RequiresReplace) == 0) == (len(port.RequiresReplace) == 0)) {
		return port, err
	}
	sdk.PlannedPrivate = port.PlannedPrivate
	return sdk, err
}

func failed(diagnostics []*tfprotov6.Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d *tfprotov6.Diagnostic) bool { return d.Severity == tfprotov6.DiagnosticSeverityError })
}
