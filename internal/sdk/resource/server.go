package resource

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/shared"
)

// Server is the SDK's protocol server, with the few things that the SDK gives
// a resource no way to do: compare whole values before the diff, warn during a
// plan, see a destroy plan, validate a data source as a whole, and remember
// something privately.
type Server struct {
	*schema.GRPCProviderServer
	provider  *schema.Provider
	resources map[string]Definition
	lookups   map[string]Lookup
}

// NewServer adds the area's types to the provider, and serves it.
func NewServer(provider *schema.Provider, area Area) *Server {
	s := &Server{provider: provider, resources: map[string]Definition{}, lookups: map[string]Lookup{}}
	provider.ResourcesMap, provider.DataSourcesMap = map[string]*schema.Resource{}, map[string]*schema.Resource{}
	for _, def := range area.Resources {
		s.resources[def.Name], provider.ResourcesMap[def.Name] = def, def.Resource()
	}
	for _, lookup := range area.DataSources {
		s.lookups[lookup.Of.Name], provider.DataSourcesMap[lookup.Of.Name] = lookup, lookup.Resource()
	}
	s.GRPCProviderServer = schema.NewGRPCProviderServer(provider)
	return s
}

// GetMetadata asks to see destroy plans.
func (s *Server) GetMetadata(ctx context.Context, req *tfprotov5.GetMetadataRequest) (*tfprotov5.GetMetadataResponse, error) {
	resp, err := s.GRPCProviderServer.GetMetadata(ctx, req)
	if err == nil {
		resp.ServerCapabilities.PlanDestroy = true
	}
	return resp, err
}

// GetProviderSchema asks to see destroy plans.
func (s *Server) GetProviderSchema(ctx context.Context, req *tfprotov5.GetProviderSchemaRequest) (*tfprotov5.GetProviderSchemaResponse, error) {
	resp, err := s.GRPCProviderServer.GetProviderSchema(ctx, req)
	if err == nil {
		resp.ServerCapabilities.PlanDestroy = true
	}
	return resp, err
}

// UpgradeResourceState fills in the nulls of a stored state: see fields.Object.FillNulls.
func (s *Server) UpgradeResourceState(ctx context.Context, req *tfprotov5.UpgradeResourceStateRequest) (*tfprotov5.UpgradeResourceStateResponse, error) {
	var state fields.Values
	if req.RawState != nil && json.Unmarshal(req.RawState.JSON, &state) == nil && state != nil && s.resources[req.TypeName].Fields.FillNulls(state) {
		filled, err := json.Marshal(state)
		if err != nil {
			return nil, err
		}
		req.RawState = &tfprotov5.RawState{JSON: filled}
	}
	return s.GRPCProviderServer.UpgradeResourceState(ctx, req)
}

// ValidateDataSourceConfig runs the checks of the data source's fields.
func (s *Server) ValidateDataSourceConfig(ctx context.Context, req *tfprotov5.ValidateDataSourceConfigRequest) (*tfprotov5.ValidateDataSourceConfigResponse, error) {
	resp, err := s.GRPCProviderServer.ValidateDataSourceConfig(ctx, req)
	lookup, ours := s.lookups[req.TypeName]
	if err != nil || !ours {
		return resp, err
	}
	values, err := decode(s.provider.DataSourcesMap[req.TypeName], req.Config)
	if err != nil {
		return nil, err
	}
	all := lookup.AllFields()
	for _, d := range all.Validate(all.Values(values[0])) {
		severity := tfprotov5.DiagnosticSeverityError
		if d.Severity == diag.Warning {
			severity = tfprotov5.DiagnosticSeverityWarning
		}
		step, _ := d.AttributePath[0].(cty.GetAttrStep)
		resp.Diagnostics = append(resp.Diagnostics, &tfprotov5.Diagnostic{
			Severity: severity, Summary: d.Summary, Detail: d.Detail, Attribute: tftypes.NewAttributePath().WithAttributeName(step.Name),
		})
	}
	return resp, nil
}

// PlanResourceChange settles the proposed state before the SDK diffs it: see fields.Object.Settle.
func (s *Server) PlanResourceChange(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	def, ours := s.resources[req.TypeName]
	if !ours {
		return s.GRPCProviderServer.PlanResourceChange(ctx, req)
	}
	r := s.provider.ResourcesMap[req.TypeName]
	values, err := decode(r, req.PriorState, req.Config, req.ProposedNewState)
	if err != nil {
		return nil, err
	}
	prior, config, proposed := values[0], values[1], values[2]
	if !prior.IsNull() && !proposed.IsNull() {
		settled := def.Fields.Settle(prior, config, proposed, readConfiguredKeys(req.PriorPrivate))
		settled = def.keepUnchanged(prior, config, settled, readNotes(req.PriorPrivate))
		packed, err := msgpack.Marshal(settled, proposed.Type())
		if err != nil {
			return nil, err
		}
		req.ProposedNewState = &tfprotov5.DynamicValue{MsgPack: packed}
	}
	ctx, warnings := shared.CollectWarnings(ctx)
	resp, err := s.GRPCProviderServer.PlanResourceChange(ctx, req)
	if err != nil {
		return nil, err
	}
	if !prior.IsNull() {
		resp.PlannedPrivate = writeNotes(resp.PlannedPrivate, readNotes(req.PriorPrivate))
		resp.PlannedPrivate = writeConfiguredKeys(resp.PlannedPrivate, readConfiguredKeys(req.PriorPrivate))
	}
	if !prior.IsNull() && !proposed.IsNull() && len(resp.RequiresReplace) == 0 && resp.PlannedState != nil {
		if err := def.planClearing(r, resp.PlannedState, config, readConfiguredKeys(req.PriorPrivate)); err != nil {
			return nil, err
		}
		for _, path := range def.Fields.Ignored(def.Fields.Values(prior), def.Fields.Values(config)) {
			shared.Warn(ctx, "Rancher ignores a change to "+path,
				"%s of %s %q can be set only at creation, so no change is planned. Put the old value back, or replace the resource.",
				path, def.Name, prior.GetAttr("id").AsString())
		}
	}
	if def.PlanDestroy != nil && !prior.IsNull() && (proposed.IsNull() || len(resp.RequiresReplace) > 0) {
		s.planDestroy(ctx, def, prior)
	}
	for _, w := range warnings() {
		resp.Diagnostics = append(resp.Diagnostics, &tfprotov5.Diagnostic{Severity: tfprotov5.DiagnosticSeverityWarning, Summary: w.Summary, Detail: w.Detail})
	}
	return resp, nil
}

func (s *Server) planDestroy(ctx context.Context, def Definition, prior cty.Value) {
	data := s.provider.ResourcesMap[def.Name].Data(nil)
	data.SetId(prior.GetAttr("id").AsString())
	clients, _ := s.provider.Meta().(*shared.Clients)
	values := def.Fields.Values(prior)
	// A warning that cannot be worked out must not block a destroy.
	_ = def.PlanDestroy(ctx, &Call{Op: OpDelete, Clients: clients, Prior: values, Values: values, def: &def, data: data})
}

// ApplyResourceChange remembers which labels and annotations the user set.
func (s *Server) ApplyResourceChange(ctx context.Context, req *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	notes := readNotes(req.PlannedPrivate)
	resp, err := s.GRPCProviderServer.ApplyResourceChange(withNotes(ctx, notes), req)
	def, ours := s.resources[req.TypeName]
	if err != nil || !ours {
		return resp, err
	}
	values, err := decode(s.provider.ResourcesMap[req.TypeName], req.Config)
	if err != nil {
		return nil, err
	}
	keys := keysOf(def.Fields, def.Fields.Values(values[0]))
	if slices.ContainsFunc(resp.Diagnostics, func(d *tfprotov5.Diagnostic) bool { return d.Severity == tfprotov5.DiagnosticSeverityError }) {
		// What a failed apply was to remove must be planned again.
		for name, earlier := range readConfiguredKeys(req.PlannedPrivate) {
			keys[name] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(keys[name], earlier))))
		}
	}
	resp.Private = writeConfiguredKeys(writeNotes(resp.Private, notes), keys)
	return resp, nil
}

func decode(r *schema.Resource, packed ...*tfprotov5.DynamicValue) ([]cty.Value, error) {
	ty := r.CoreConfigSchema().ImpliedType()
	values := make([]cty.Value, len(packed))
	for i, p := range packed {
		if values[i] = cty.NullVal(ty); p == nil {
			continue
		}
		var err error
		if values[i], err = msgpack.Unmarshal(p.MsgPack, ty); err != nil {
			return nil, err
		}
	}
	return values, nil
}
