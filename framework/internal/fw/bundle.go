package fw

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-rancher2/shared"
)

// Resource is embedded in a resource, and gives it the bundle.
type Resource struct{ Clients *shared.Clients }

// Configure implements resource.ResourceWithConfigure.
func (r *Resource) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.Clients = bundle(req.ProviderData)
}

// DataSource is embedded in a data source, and gives it the bundle.
type DataSource struct{ Clients *shared.Clients }

// Configure implements datasource.DataSourceWithConfigure.
func (d *DataSource) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	d.Clients = bundle(req.ProviderData)
}

// Ephemeral is embedded in an ephemeral resource, and gives it the bundle.
type Ephemeral struct{ Clients *shared.Clients }

// Configure implements ephemeral.EphemeralResourceWithConfigure.
func (e *Ephemeral) Configure(_ context.Context, req ephemeral.ConfigureRequest, _ *ephemeral.ConfigureResponse) {
	e.Clients = bundle(req.ProviderData)
}

// bundle returns the clients that the provider handed over. Before the provider is configured there are none. The empty
// bundle that it returns then fails each request with an error that says so.
func bundle(providerData any) *shared.Clients {
	if clients, ok := providerData.(*shared.Clients); ok {
		return clients
	}
	return shared.New()
}
