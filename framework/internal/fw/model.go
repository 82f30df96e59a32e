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

// Located is a model that says where its object lives. A type needs either this or a Behaviour with a Store.
// Store is also called on an empty model, to learn which API the object is in.
type Located interface {
	Store(clients *shared.Clients) shared.Store
}

// Expander is a model that adjusts a request, after the mapper has written the changed attributes to it.
type Expander interface {
	Expand(ctx context.Context, object wire.Object) diag.Diagnostics
}

// Flattener is a pointer to a model that adjusts itself, after the mapper has filled it from Rancher's object.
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
	d.Description, d.Deprecated = of.Schema.GetDescription(), of.Schema.GetDeprecationMessage()
	d.SchemaVersion = int(of.Schema.GetVersion())
	var err error
	d.Fields, err = d.fields(ctx, reflect.TypeFor[M]())
	if err != nil {
		diags.AddError("Invalid declaration of "+t.Name, err.Error()+".")
	}
	// A model's methods become the hooks of the same purpose.
	if _, is := any(new(M)).(Located); is {
		d.Store = func(call *lifecycle.Call) shared.Store {
			// The values come from this schema, so they fit the model. Store has no context to pass on.
			model, _ := modelOf[M, Located](context.Background(), d, call.ID(), call.Values)
			return model.Store(call.Clients)
		}
	}
	if _, is := any(new(M)).(Expander); is {
		d.Encode = func(ctx context.Context, call *lifecycle.Call, object wire.Object) error {
			model, diags := modelOf[M, Expander](ctx, d, call.ID(), withWriteOnlyValues(call))
			return asError(ctx, append(diags, model.Expand(ctx, object)...))
		}
	}
	if _, is := any(new(M)).(Flattener); is {
		d.Decode = func(ctx context.Context, call *lifecycle.Call, object wire.Object, values mapping.Values) error {
			model, diags := modelOf[M, Flattener](ctx, d, call.ID(), values)
			diags.Append(model.Flatten(ctx, object)...)
			state := tfsdk.State{Schema: d.of.Schema}
			diags.Append(state.Set(ctx, model)...)
			if !state.Raw.IsNull() {
				maps.Copy(values, call.Fields.AsWritten(d.unpack(state.Raw, &diags)))
			}
			return asError(ctx, diags)
		}
	}
	return d
}

// modelOf returns a pointer to a model M with the values, which may be nil. The caller has seen that it implements I.
func modelOf[M, I any](ctx context.Context, d described, id string, values mapping.Values) (I, diag.Diagnostics) {
	var diags diag.Diagnostics
	model := new(M)
	if values != nil {
		state := d.state(id, nil, values, &diags)
		diags.Append(state.Get(ctx, model)...)
	}
	implementation, _ := any(model).(I)
	return implementation, diags
}

// withWriteOnlyValues returns the call's values with the write-only arguments, which only the configuration has.
func withWriteOnlyValues(call *lifecycle.Call) mapping.Values {
	values := call.Values.Clone()
	for name, f := range call.Fields {
		if f.WriteOnly {
			values[name] = call.Config[name]
		}
	}
	return values
}
