package resource

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// GenerateResourceConfig corrects the configuration that the SDK generates: see mapping.Object.Generated.
func (s *server) GenerateResourceConfig(
	ctx context.Context, req *tfprotov5.GenerateResourceConfigRequest,
) (*tfprotov5.GenerateResourceConfigResponse, error) {
	of := s.resources[req.TypeName]
	if of == nil {
		return s.GRPCProviderServer.GenerateResourceConfig(ctx, req)
	}
	state := req.State
	mend := func(config *tfprotov5.DynamicValue) (*tfprotov5.DynamicValue, error) {
		values, err := unpack(state, config)
		if err != nil {
			return nil, err
		}
		return pack(of().Fields.Generated(values[0], values[1]))
	}
	// The state is corrected too, because of two attributes that conflict the SDK may keep the empty one.
	var err error
	req.State, err = mend(state)
	if err != nil {
		return nil, err
	}
	// In this one call the SDK overlooks SchemaFunc, so it gets a resource with its Schema filled in.
	whole := *s.provider.ResourcesMap[req.TypeName]
	whole.Schema, whole.SchemaFunc = whole.SchemaMap(), nil
	generator := schema.NewGRPCProviderServer(&schema.Provider{
		ResourcesMap: map[string]*schema.Resource{req.TypeName: &whole},
	})
	resp, err := generator.GenerateResourceConfig(ctx, req)
	if err == nil && resp.Config != nil {
		resp.Config, err = mend(resp.Config)
	}
	return resp, err
}
