// Package legacy is the SDKv2 half of the provider.
package legacy

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/legacy/access"
	"terraform-provider-rancher2/legacy/auth"
	"terraform-provider-rancher2/legacy/clusters"
	"terraform-provider-rancher2/legacy/identity"
	"terraform-provider-rancher2/legacy/internal/resource"
	"terraform-provider-rancher2/legacy/projects"
	"terraform-provider-rancher2/legacy/provisioning"
	"terraform-provider-rancher2/legacy/workloads"
	"terraform-provider-rancher2/shared"
)

// Types returns every type that has an SDKv2 implementation.
func Types() (all lifecycle.Types) {
	for _, area := range []lifecycle.Types{
		identity.Types().In("identity"), access.Types().In("access"), auth.Types().In("auth"),
		projects.Types().In("projects"),
		workloads.Types().In("workloads"), clusters.Types().In("clusters"), provisioning.Types().In("provisioning"),
	} {
		all.Resources = append(all.Resources, area.Resources...)
		all.DataSources = append(all.DataSources, area.DataSources...)
	}
	return all
}

// NewServer serves the given types over the bundle. This half declares the provider's arguments and never reads them:
// the framework half fills the bundle.
func NewServer(clients *shared.Clients, types lifecycle.Types) tfprotov5.ProviderServer {
	provider := &schema.Provider{Schema: map[string]*schema.Schema{}}
	for _, argument := range catalog.Arguments() {
		provider.Schema[argument.Name] = &schema.Schema{
			Type: map[catalog.Type]schema.ValueType{
				catalog.String: schema.TypeString, catalog.Bool: schema.TypeBool, catalog.Int: schema.TypeInt,
			}[argument.Type],
			Optional: true, Sensitive: argument.Sensitive, Description: argument.Description,
			Deprecated: argument.Deprecated,
		}
	}
	provider.SetMeta(clients)
	return resource.NewServer(provider, types)
}
