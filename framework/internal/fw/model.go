package fw

import (
	"context"
	"maps"
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
)

// Located is a model that says where its object lives. A type needs this, or a Behaviour with a Store.
// The method is also called on an empty model, to learn which API the store is in.
type Located interface {
	Store(clients *shared.Clients) shared.Store
}

// Expander is a model that adjusts a request, after its tags have written what changed.
type Expander interface {
	Expand(ctx context.Context, object wire.Object) diag.Diagnostics
}

// Flattener is a pointer to a model that adjusts itself, after its tags have read Rancher's object.
type Flattener interface {
	Flatten(ctx context.Context, object wire.Object) diag.Diagnostics
}

// described is a type as lifecycle runs it, with its schema.
type described struct {
	lifecycle.Type
	describer
	// valueType is the type of the whole schema.
	valueType tftypes.Type
	// isPort says that the type has, or had, an SDKv2 twin, whose plans its own must match.
	isPort bool
}

// describe completes a type from its schema and its model M.
func describe[M any](ctx context.Context, t lifecycle.Type, of tfsdk.State, diags *diag.Diagnostics) described {
	d := described{
		Type:      t,
		describer: describer{tfsdk.State{Schema: of.Schema}, map[string]schema.Attribute{}},
		valueType: of.Schema.Type().TerraformType(ctx),
		isPort:    catalog.Of(t.Name) != catalog.Framework,
	}
	d.Description, d.Deprecated, d.SchemaVersion = of.Schema.GetDescription(), of.Schema.GetDeprecationMessage(), int(of.Schema.GetVersion())
	var err error
	if d.Fields, err = d.fields(ctx, reflect.TypeFor[M]()); err != nil {
		diags.AddError("Invalid declaration of "+t.Name, err.Error()+".")
	}
	model := func(id string, values mapping.Values) (m *M, diags diag.Diagnostics) {
		m = new(M)
		if values != nil {
			state := d.state(id, nil, values, &diags)
			diags.Append(state.Get(context.Background(), m)...) // This outlives the call that ctx belongs to.
		}
		return m, diags
	}
	if _, is := any(new(M)).(Located); is {
		d.Store = func(call *lifecycle.Call) shared.Store {
			m, _ := model(call.ID(), call.Values)       // The values are those of this very schema.
			return any(m).(Located).Store(call.Clients) //nolint:forcetypeassert // As just seen.
		}
	}
	if _, is := any(new(M)).(Expander); is {
		d.Encode = func(ctx context.Context, call *lifecycle.Call, object wire.Object) error {
			values := call.Values.Clone()
			for name, f := range call.Fields {
				if f.WriteOnly {
					values[name] = call.Config[name]
				}
			}
			m, diags := model(call.ID(), values)
			return asError(ctx, append(diags, any(m).(Expander).Expand(ctx, object)...)) //nolint:forcetypeassert // As just seen.
		}
	}
	if _, is := any(new(M)).(Flattener); is {
		d.Decode = func(ctx context.Context, call *lifecycle.Call, object wire.Object, values mapping.Values) error {
			m, diags := model(call.ID(), values)
			diags.Append(any(m).(Flattener).Flatten(ctx, object)...) //nolint:forcetypeassert // As just seen.
			state := tfsdk.State{Schema: of.Schema}
			if diags.Append(state.Set(ctx, m)...); !state.Raw.IsNull() {
				maps.Copy(values, call.Fields.AsWritten(d.unpack(state.Raw, &diags)))
			}
			return asError(ctx, diags)
		}
	}
	return d
}
