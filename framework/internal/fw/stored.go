package fw

import (
	"context"
	"errors"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/wire"
)

// Stored is embedded in a resource whose model is M, and gives it every method but Schema.
type Stored[M any] struct {
	Resource
	cacheUser
	// Type is the name, such as "rancher2_user".
	Type string
	// Timeouts are the defaults of the schema's `timeouts` block, if it has one.
	Timeouts  lifecycle.Timeouts
	Behaviour lifecycle.Behaviour
}

// Metadata implements resource.Resource.
func (s *Stored[M]) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = s.Type
}

// Describe returns the type as the bridge and the tests see it, given the resource's own schema.
func (s *Stored[M]) Describe(ctx context.Context, own schema.Schema) (_ lifecycle.Type, diags diag.Diagnostics) {
	t := describe[M](ctx, s.declared(), tfsdk.State{Schema: own}, &diags).Type
	return t, diags
}

func (s *Stored[M]) declared() lifecycle.Type {
	return lifecycle.Type{Name: s.Type, Timeouts: s.Timeouts, Behaviour: s.Behaviour}
}

// served is the type as every call from Terraform uses it.
func (s *Stored[M]) served(ctx context.Context, of tfsdk.State, diags *diag.Diagnostics) described {
	return s.cached(diags, func(diags *diag.Diagnostics) described {
		d := describe[M](ctx, s.declared(), of, diags)
		if !diags.HasError() {
			d.Type = d.Served()
		}
		return d
	})
}

// ValidateConfig implements resource.ResourceWithValidateConfig.
func (s *Stored[M]) ValidateConfig(
	ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse,
) {
	diags := &resp.Diagnostics
	d := s.served(ctx, tfsdk.State(req.Config), diags)
	if config := d.unpack(req.Config.Raw, diags); !diags.HasError() {
		diags.Append(diagnostics(d.CheckConfig(config))...)
	}
}

// Create implements resource.Resource. An object that was made and did not become ready is stored, tainted.
func (s *Stored[M]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	s.run(ctx, lifecycle.OpCreate, sent{config: req.Config.Raw, plan: req.Plan.Raw}, &resp.State, &resp.Diagnostics)
}

// Read implements resource.Resource.
func (s *Stored[M]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	s.run(ctx, lifecycle.OpRead, sent{prior: req.State.Raw}, &resp.State, &resp.Diagnostics)
}

// Update implements resource.Resource.
func (s *Stored[M]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	s.run(ctx, lifecycle.OpUpdate, sent{req.State.Raw, req.Config.Raw, req.Plan.Raw}, &resp.State, &resp.Diagnostics)
}

// Delete implements resource.Resource.
func (s *Stored[M]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	s.run(ctx, lifecycle.OpDelete, sent{prior: req.State.Raw}, &resp.State, &resp.Diagnostics)
}

// sent is what Terraform sent for an operation. What the operation does not have is the zero value, which is null.
type sent struct{ prior, config, plan tftypes.Value }

func (s *Stored[M]) run(ctx context.Context, op lifecycle.Op, in sent, state *tfsdk.State, diags *diag.Diagnostics) {
	d := s.served(ctx, *state, diags)
	req := lifecycle.Request{
		Op: op, Prior: d.unpack(in.prior, diags), Config: d.unpack(in.config, diags), Plan: d.unpack(in.plan, diags),
	}
	if diags.HasError() {
		return
	}
	result := d.Run(ctx, s.Clients, req)
	diags.Append(diagnostics(result.Problems)...)
	failed, before := result.Problems.Failed(), req.Prior
	if req.Plan != nil {
		before = req.Plan
	}
	keepNulls(d.Fields, result.Values, mapping.Values(before))
	learnt := overlay(result.ID, before, result.Values)
	switch {
	case result.ID == "":
		state.RemoveResource(ctx)
	case failed && result.Values == nil:
		// Nothing was written, so the state stays as it was.
	case req.Plan != nil && !failed:
		// Terraform holds a framework resource to its plan. So only the values that were unknown are taken from
		// Rancher, and the next refresh shows the rest.
		*state = d.state("", mapping.AsRaw(mapping.FillUnknown(req.Plan, learnt)), nil, diags)
	default:
		*state = d.pack(learnt, diags)
	}
}

// keepNulls removes the zeros that were read for omitted arguments. Only null matches a configuration that omits one.
func keepNulls(fields mapping.Object, values, before mapping.Values) {
	for name, f := range fields {
		plainOptional := f.Optional && !f.Computed && f.Default == nil
		switch {
		case f.Kind == mapping.KindBlock && f.Settable() && !wire.IsZero(values[name]):
			for i, block := range values.Objects(name) {
				keepNulls(f.Fields, block, f.Counterpart(before.Objects(name), block, i))
			}
		case f.WriteOnly, plainOptional && before[name] == nil && wire.IsZero(values[name]):
			delete(values, name)
		}
	}
}

// ImportState implements resource.ResourceWithImportState.
func (s *Stored[M]) ImportState(
	ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse,
) {
	d := s.served(ctx, resp.State, &resp.Diagnostics)
	Call(ctx, &resp.Diagnostics, "import", s.Type, func(ctx context.Context) error {
		if d.Import == nil {
			return errors.New("this type cannot be imported: remove the import, and let Terraform create the resource")
		}
		id, values, err := d.Adopt(ctx, req.ID)
		if err != nil {
			return err
		}
		// Terraform accepts an empty value for an omitted argument only if the attribute is computed.
		maps.DeleteFunc(values, func(name string, value any) bool {
			attribute := d.attributes[name]
			return attribute != nil && attribute.IsOptional() && !attribute.IsComputed() && wire.IsZero(value)
		})
		resp.State = d.state(id, nil, values, &resp.Diagnostics)
		return nil
	})
}
