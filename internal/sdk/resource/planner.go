package resource

import (
	"context"
	"sync"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/gocty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Planner plans for types that Terraform knows by the schemas of their ports.
type Planner struct{ *Server }

// StateTypes gives the type of each resource's state, which is worked out on first use.
func (p Planner) StateTypes() map[string]func() tftypes.Type {
	types := map[string]func() tftypes.Type{}
	for name, r := range p.provider.ResourcesMap {
		types[name] = sync.OnceValue(func() tftypes.Type { return r.ProtoSchema(context.Background())().ValueType() })
	}
	return types
}

// PlanResourceChange first takes out of Terraform's proposal what it kept only because the port calls it computed.
func (p Planner) PlanResourceChange(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	values, err := decode(p.provider.ResourcesMap[req.TypeName], req.Config, req.ProposedNewState, req.PriorState)
	if err != nil {
		return nil, err
	}
	declared, config, prior := p.resources[req.TypeName].Fields, values[0], values[2]
	if req.ProposedNewState, err = encode(declared.Propose(config, values[1])); err != nil {
		return nil, err
	}
	// The SDK half fills in defaults when it opens a state, and a port leaves them null.
	filled, unset := prior.AsValueMap(), []string{}
	for name, f := range declared {
		if value := f.Spec().Default; value != nil && filled[name].IsNull() && config.GetAttr(name).IsNull() {
			if filled[name], err = gocty.ToCtyValue(value, filled[name].Type()); err != nil {
				return nil, err
			}
			unset = append(unset, name)
		}
	}
	if req.PriorState, err = encode(cty.ObjectVal(filled)); err != nil {
		return nil, err
	}
	resp, err := p.Server.PlanResourceChange(ctx, req)
	if err != nil || resp.PlannedState == nil || len(unset) == 0 {
		return resp, err
	}
	if values, err = decode(p.provider.ResourcesMap[req.TypeName], resp.PlannedState); err != nil {
		return nil, err
	}
	planned := values[0].AsValueMap()
	for _, name := range unset {
		planned[name] = prior.GetAttr(name)
	}
	resp.PlannedState, err = encode(cty.ObjectVal(planned))
	return resp, err
}
