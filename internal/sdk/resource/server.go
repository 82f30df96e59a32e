package resource

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/sdk/fields"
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
		def.served = sync.OnceValue(def.trimmedFields)
		s.resources[def.Name], provider.ResourcesMap[def.Name] = def, def.resource()
	}
	for _, lookup := range area.DataSources {
		lookup.Of.served = sync.OnceValue(lookup.AllFields)
		s.lookups[lookup.Of.Name], provider.DataSourcesMap[lookup.Of.Name] = lookup, lookup.resource()
	}
	s.GRPCProviderServer = schema.NewGRPCProviderServer(provider)
	return s
}

// PrepareProviderConfig checks nothing, since the framework half does. The SDK would also
// build and check every schema, at each start: a test does that instead.
func (*Server) PrepareProviderConfig(_ context.Context, req *tfprotov5.PrepareProviderConfigRequest) (*tfprotov5.PrepareProviderConfigResponse, error) {
	return &tfprotov5.PrepareProviderConfigResponse{PreparedConfig: req.Config}, nil
}

// definition returns a resource as it is served.
func (s *Server) definition(typeName string) (def Definition, ours bool) {
	def, ours = s.resources[typeName]
	return def.prepared(), ours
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
	def, _ := s.definition(req.TypeName)
	if req.RawState != nil && json.Unmarshal(req.RawState.JSON, &state) == nil && state != nil && def.Fields.FillNulls(state) {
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
	all := lookup.Of.served()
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

func encode(value cty.Value) (*tfprotov5.DynamicValue, error) {
	packed, err := msgpack.Marshal(value, value.Type())
	return &tfprotov5.DynamicValue{MsgPack: packed}, err
}
