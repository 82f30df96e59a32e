// Package framework is the plugin-framework half of the provider. It alone
// validates the provider block, reads the environment and fills the bundle.
package framework

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-rancher2/framework/identity"
	"terraform-provider-rancher2/internal/providerconfig"
	"terraform-provider-rancher2/shared"
)

// Options are what the bridge hands to this half.
type Options struct {
	Clients *shared.Clients
	Version string
	Getenv  func(string) string
}

type rancherProvider struct{ Options }

// New returns the framework half.
func New(options Options) provider.Provider { return &rancherProvider{options} }

func (p *rancherProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "rancher2", p.Version
}

func (p *rancherProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	attributes := map[string]schema.Attribute{}
	for _, a := range providerconfig.Arguments() {
		switch a.Type {
		case providerconfig.Bool:
			attributes[a.Name] = schema.BoolAttribute{Optional: true, Description: a.Description}
		case providerconfig.Int:
			attributes[a.Name] = schema.Int64Attribute{Optional: true, Description: a.Description, DeprecationMessage: a.Deprecated}
		default:
			attributes[a.Name] = schema.StringAttribute{Optional: true, Description: a.Description, Sensitive: a.Sensitive}
		}
	}
	resp.Schema = schema.Schema{Attributes: attributes}
}

// ValidateConfig lets `terraform validate` find the faults too.
func (p *rancherProvider) ValidateConfig(ctx context.Context, req provider.ValidateConfigRequest, resp *provider.ValidateConfigResponse) {
	_, resp.Diagnostics = parseConfig(ctx, req.Config, p.Getenv, validating)
}

func (p *rancherProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	config, diags := parseConfig(ctx, req.Config, p.Getenv, configuring)
	if resp.Diagnostics = diags; diags.HasError() {
		return
	}
	config.UserAgent = "terraform-provider-rancher2/" + p.Version + " Terraform/" + req.TerraformVersion
	p.Clients.Configure(config)
	resp.ResourceData, resp.DataSourceData, resp.EphemeralResourceData = p.Clients, p.Clients, p.Clients
	resp.ListResourceData, resp.ActionData = p.Clients, p.Clients
}

func (p *rancherProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{identity.NewServiceAccountToken}
}

func (p *rancherProvider) DataSources(context.Context) []func() datasource.DataSource {
	return nil
}
