// Package fw holds the little that the framework half's types have in common.
package fw

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-rancher2/shared"
)

// Resource is embedded in a resource, and gives it the bundle.
type Resource struct{ Clients *shared.Clients }

// Configure implements resource.ResourceWithConfigure. Before the provider is
// configured there is no bundle, and an empty one says so to whoever calls it.
func (r *Resource) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.Clients = Clients(req.ProviderData)
}

// Clients returns the bundle that the provider handed over, or an empty one.
func Clients(providerData any) *shared.Clients {
	if clients, ok := providerData.(*shared.Clients); ok {
		return clients
	}
	return shared.New()
}

// Call runs one operation on Rancher, and turns its warnings and its error into
// diagnostics that hold none of the context's secrets. It reports success.
func Call(ctx context.Context, diags *diag.Diagnostics, verb, subject string, work func(context.Context) error) bool {
	ctx, warnings := shared.CollectWarnings(ctx)
	err := work(ctx)
	for _, w := range warnings() {
		diags.AddWarning(w.Summary, w.Detail)
	}
	if err != nil {
		diags.AddError(fmt.Sprintf("Cannot %s %s", verb, subject), shared.Explain(ctx, err))
	}
	return err == nil
}

// Subject is how messages name an object.
func Subject(typeName, id string) string {
	if id == "" {
		return typeName
	}
	return fmt.Sprintf("%s %q", typeName, id)
}
