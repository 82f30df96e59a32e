package resource

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
)

// server is the SDK's protocol server, with the few things that the SDK gives a resource no way to do. It compares
// whole values before the diff, warns during a plan, sees a destroy plan, and validates a data source as a whole.
type server struct {
	*schema.GRPCProviderServer
	provider               *schema.Provider
	resources, dataSources map[string]served
}

// NewServer adds the types to the provider, and serves it.
func NewServer(provider *schema.Provider, types lifecycle.Types) tfprotov5.ProviderServer {
	s := &server{provider: provider, resources: map[string]served{}, dataSources: map[string]served{}}
	provider.ResourcesMap, provider.DataSourcesMap = map[string]*schema.Resource{}, map[string]*schema.Resource{}
	for _, t := range types.Resources {
		s.resources[t.Name] = sync.OnceValue(t.Served)
		provider.ResourcesMap[t.Name] = newResource(t, s.resources[t.Name])
	}
	for _, t := range types.DataSources {
		s.dataSources[t.Name] = sync.OnceValue(t.Served)
		provider.DataSourcesMap[t.Name] = newDataSource(t, s.dataSources[t.Name])
	}
	s.GRPCProviderServer = schema.NewGRPCProviderServer(provider)
	return s
}

// PrepareProviderConfig checks nothing, since the framework half validates the provider block. The SDK's own method
// would also build and check every schema at each start. A test does that instead.
func (*server) PrepareProviderConfig(
	_ context.Context, req *tfprotov5.PrepareProviderConfigRequest,
) (*tfprotov5.PrepareProviderConfigResponse, error) {
	return &tfprotov5.PrepareProviderConfigResponse{PreparedConfig: req.Config}, nil
}

// GetMetadata asks to see destroy plans.
func (s *server) GetMetadata(
	ctx context.Context, req *tfprotov5.GetMetadataRequest,
) (*tfprotov5.GetMetadataResponse, error) {
	resp, err := s.GRPCProviderServer.GetMetadata(ctx, req)
	if err == nil {
		resp.ServerCapabilities.PlanDestroy = true
	}
	return resp, err
}

// GetProviderSchema asks to see destroy plans.
func (s *server) GetProviderSchema(
	ctx context.Context, req *tfprotov5.GetProviderSchemaRequest,
) (*tfprotov5.GetProviderSchemaResponse, error) {
	resp, err := s.GRPCProviderServer.GetProviderSchema(ctx, req)
	if err == nil {
		resp.ServerCapabilities.PlanDestroy = true
	}
	return resp, err
}

func (s *server) ValidateResourceTypeConfig(
	ctx context.Context, req *tfprotov5.ValidateResourceTypeConfigRequest,
) (*tfprotov5.ValidateResourceTypeConfigResponse, error) {
	resp, err := s.GRPCProviderServer.ValidateResourceTypeConfig(ctx, req)
	if err == nil {
		resp.Diagnostics, err = s.resources[req.TypeName].validate(req.Config, resp.Diagnostics)
	}
	return resp, err
}

func (s *server) ValidateDataSourceConfig(
	ctx context.Context, req *tfprotov5.ValidateDataSourceConfigRequest,
) (*tfprotov5.ValidateDataSourceConfigResponse, error) {
	resp, err := s.GRPCProviderServer.ValidateDataSourceConfig(ctx, req)
	if err == nil {
		resp.Diagnostics, err = s.dataSources[req.TypeName].validate(req.Config, resp.Diagnostics)
	}
	return resp, err
}

func (of served) validate(
	packed *tfprotov5.DynamicValue, found []*tfprotov5.Diagnostic,
) ([]*tfprotov5.Diagnostic, error) {
	config, err := unpack(packed)
	if of == nil || err != nil {
		return found, err
	}
	t := of()
	return append(diagnostics(append(t.Fields.CheckValues(t.Fields.Values(config[0])), t.CheckConfig(config[0])...)),
		found...), nil
}

func diagnostics(problems mapping.Problems) (all []*tfprotov5.Diagnostic) {
	for _, p := range problems {
		d := &tfprotov5.Diagnostic{
			Severity:  tfprotov5.DiagnosticSeverityError,
			Summary:   p.Summary,
			Detail:    p.Detail,
			Attribute: attributePath(p.Path),
		}
		if p.Warning {
			d.Severity = tfprotov5.DiagnosticSeverityWarning
		}
		all = append(all, d)
	}
	return all
}

func attributePath(dotted string) (path *tftypes.AttributePath) {
	for step := range strings.FieldsFuncSeq(dotted, func(r rune) bool { return r == '.' }) {
		if i, err := strconv.Atoi(step); err == nil {
			path = path.WithElementKeyInt(i)
		} else {
			path = path.WithAttributeName(step)
		}
	}
	return path
}

func unpack(packed ...*tfprotov5.DynamicValue) (values []mapping.Raw, err error) {
	values = make([]mapping.Raw, len(packed))
	for i, p := range packed {
		if p != nil {
			var failure error
			values[i], failure = mapping.Unpack(p.MsgPack)
			err = errors.Join(err, failure)
		}
	}
	return values, err
}

func pack(raw mapping.Raw) (*tfprotov5.DynamicValue, error) {
	packed, err := mapping.Pack(raw)
	return &tfprotov5.DynamicValue{MsgPack: packed}, err
}
