// Package framework is the plugin-framework half of the provider. It alone
// validates the provider block, reads the environment and fills the bundle.
package framework

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/catalog"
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
	for _, a := range catalog.Arguments() {
		switch a.Type {
		case catalog.Bool:
			attributes[a.Name] = schema.BoolAttribute{Optional: true, Description: a.Description}
		case catalog.Int:
			attributes[a.Name] = schema.Int64Attribute{
				Optional: true, Description: a.Description, DeprecationMessage: a.Deprecated,
			}
		default:
			attributes[a.Name] = schema.StringAttribute{
				Optional: true, Description: a.Description, Sensitive: a.Sensitive,
			}
		}
	}
	resp.Schema = schema.Schema{Attributes: attributes}
}

// ValidateConfig lets `terraform validate` find the errors too.
func (p *rancherProvider) ValidateConfig(
	ctx context.Context, req provider.ValidateConfigRequest, resp *provider.ValidateConfigResponse,
) {
	_, resp.Diagnostics = parseConfig(ctx, req.Config, p.Getenv, validating)
	if _, err := catalog.Twins(p.Getenv); err != nil {
		resp.Diagnostics.AddError("Invalid "+catalog.Switch, err.Error()+".")
	}
}

func (p *rancherProvider) Configure(
	ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse,
) {
	config, diags := parseConfig(ctx, req.Config, p.Getenv, configuring)
	resp.Diagnostics = diags
	if diags.HasError() {
		return
	}
	twins, err := catalog.Twins(p.Getenv)
	switch {
	case err != nil:
		resp.Diagnostics.AddError("Invalid "+catalog.Switch, err.Error()+".")
		return
	case len(twins) > 0:
		resp.Diagnostics.AddWarning("Serving resources from their SDKv2 twins",
			catalog.Switch+" switches back "+strings.Join(twins, ", ")+". These are served by their older SDKv2 "+
				"implementation, which a later major release deletes. If you need one, report why.")
	}
	if retired := catalog.RetiredIn(p.Getenv); len(retired) > 0 {
		resp.Diagnostics.AddWarning("These types no longer have an SDKv2 twin",
			catalog.Switch+" names "+strings.Join(retired, ", ")+", whose older SDKv2 implementation has been "+
				"deleted, so that has no effect any more. Remove those names from the variable.")
	}
	config.UserAgent = "terraform-provider-rancher2/" + p.Version + " Terraform/" + req.TerraformVersion
	p.Clients.Configure(config)
	resp.ResourceData, resp.DataSourceData, resp.EphemeralResourceData = p.Clients, p.Clients, p.Clients
	resp.ListResourceData, resp.ActionData = p.Clients, p.Clients
}

// Resources leaves out the types that the switch hands back to their twins.
func (p *rancherProvider) Resources(ctx context.Context) []func() resource.Resource {
	twins, _ := catalog.Twins(p.Getenv)
	return slices.DeleteFunc(cached(resources()), func(build func() resource.Resource) bool {
		var metadata resource.MetadataResponse
		build().Metadata(ctx, resource.MetadataRequest{ProviderTypeName: "rancher2"}, &metadata)
		return slices.Contains(twins, metadata.TypeName)
	})
}

// DataSources leaves out the data sources that the switch hands back to their twins.
func (p *rancherProvider) DataSources(ctx context.Context) []func() datasource.DataSource {
	twins, _ := catalog.Twins(p.Getenv)
	return slices.DeleteFunc(cached(dataSources()), func(build func() datasource.DataSource) bool {
		var metadata datasource.MetadataResponse
		build().Metadata(ctx, datasource.MetadataRequest{ProviderTypeName: "rancher2"}, &metadata)
		return slices.Contains(twins, catalog.Data+metadata.TypeName)
	})
}

// cached has the instances of each type share one description of it.
func cached[T any](constructors []func() T) []func() T {
	for i, build := range constructors {
		constructors[i] = fw.Cached(build)
	}
	return constructors
}
