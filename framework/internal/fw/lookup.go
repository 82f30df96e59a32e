package fw

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-rancher2/internal/lifecycle"
)

// Lookup is embedded in a data source for one object whose model is M, and gives it every method but Schema.
type Lookup[M any] struct {
	DataSource
	cacheUser
	// Type is the name, such as "rancher2_user".
	Type      string
	Behaviour lifecycle.Behaviour
	// FindBy names the arguments that filter the store's list, unless the behaviour has a Lookup.
	FindBy []string
}

// WithLookupID adds `id` to a data source's attributes. As in the SDK, a configuration may set it, which has no effect.
func WithLookupID(attributes map[string]schema.Attribute) map[string]schema.Attribute {
	attributes["id"] = schema.StringAttribute{Description: idDescription, Optional: true, Computed: true}
	return attributes
}

// Metadata implements datasource.DataSource.
func (l *Lookup[M]) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = l.Type
}

// Describe returns the type as the tests see it, given the data source's own schema.
func (l *Lookup[M]) Describe(ctx context.Context, own schema.Schema) (_ lifecycle.Type, diags diag.Diagnostics) {
	t := l.describe(ctx, tfsdk.State{Schema: own}, &diags).Type
	return t, diags
}

func (l *Lookup[M]) describe(ctx context.Context, of tfsdk.State, diags *diag.Diagnostics) described {
	t := lifecycle.Type{Name: l.Type, Behaviour: l.Behaviour, FindBy: l.FindBy}
	// The behaviour is shared with the resource, and its Validate is for the resource's arguments.
	t.Validate = nil
	return describe[M](ctx, t, of, diags)
}

// Read implements datasource.DataSource. When nothing is found and that is no error, every attribute is null.
func (l *Lookup[M]) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	diags := &resp.Diagnostics
	d := l.cached(diags, func(diags *diag.Diagnostics) described {
		d := l.describe(ctx, tfsdk.State(req.Config), diags)
		if !diags.HasError() {
			d.Type = d.Served()
		}
		return d
	})
	config := d.unpack(req.Config.Raw, diags)
	if diags.HasError() {
		return
	}
	result := d.Run(ctx, l.Clients, lifecycle.Request{Op: lifecycle.OpLookup, Config: config})
	diags.Append(diagnostics(result.Problems)...)
	if result.ID == "" {
		config = nil
	}
	for name, value := range config {
		if value == nil {
			config[name] = d.Fields[name].Default
		}
	}
	resp.State = d.state(result.ID, config, result.Values, diags)
}
