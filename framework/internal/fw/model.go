package fw

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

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
}

// describe completes a type from its schema and its model M.
func describe[M any](ctx context.Context, t lifecycle.Type, of tfsdk.State, diags *diag.Diagnostics) described {
	d := described{t, describer{of, map[string]bool{}}}
	d.Description, d.Deprecated, d.SchemaVersion = of.Schema.GetDescription(), of.Schema.GetDeprecationMessage(), int(of.Schema.GetVersion())
	var err error
	if d.Fields, err = d.object(ctx, reflect.TypeFor[M](), of.Schema.Type(), new(path.Empty()), ""); err != nil {
		diags.AddError("Invalid declaration of "+t.Name, err.Error()+".")
	}
	model := func(id string, values mapping.Values) (m *M, diags diag.Diagnostics) {
		m = new(M)
		if values != nil {
			state := d.state(id, nil, values, &diags)
			diags.Append(state.Get(ctx, m)...)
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
				maps.Copy(values, call.Fields.AsWritten(unpack(state.Raw, &diags)))
			}
			return asError(ctx, diags)
		}
	}
	return d
}

// state is base, which may be nil, with an id and some values.
func (d described) state(id string, base mapping.Raw, values mapping.Values, diags *diag.Diagnostics) tfsdk.State {
	return d.pack(d.overlay(id, base, values), diags)
}

func (d described) overlay(id string, base mapping.Raw, values mapping.Values) mapping.Raw {
	raw := base.Clone()
	maps.Copy(raw, values.Clone())
	if id != "" {
		raw["id"] = id
	}
	return wire.AsObject(mapping.FillUnknown(raw, nil))
}

// pack gives a value the schema's type. Whatever it lacks is null.
func (d described) pack(raw mapping.Raw, diags *diag.Diagnostics) tfsdk.State {
	ty := d.of.Schema.Type().TerraformType(context.Background())
	packed, err := mapping.Pack(wire.AsObject(whole(raw, ty)))
	state := tfsdk.State{Schema: d.of.Schema, Raw: tftypes.NewValue(ty, nil)}
	if err == nil {
		state.Raw, err = tfprotov6.DynamicValue{MsgPack: packed}.Unmarshal(ty)
	}
	if err != nil {
		diags.AddError("Cannot store "+d.Name, err.Error()+".")
	}
	return state
}

// whole gives each object exactly the attributes of its type.
func whole(value any, ty tftypes.Type) any {
	switch ty := ty.(type) {
	case tftypes.Object:
		if given := wire.AsObject(value); given != nil {
			object := make(map[string]any, len(ty.AttributeTypes))
			for name, inner := range ty.AttributeTypes {
				object[name] = whole(given[name], inner)
			}
			return object
		}
	case tftypes.List:
		if items := slices.Clone(wire.AsList(value)); len(items) > 0 {
			for i, item := range items {
				items[i] = whole(item, ty.ElementType)
			}
			return items
		}
	}
	return value
}

func unpack(value tftypes.Value, diags *diag.Diagnostics) mapping.Raw {
	if value.IsNull() {
		return nil
	}
	var raw mapping.Raw
	packed, err := tfprotov6.NewDynamicValue(value.Type(), value)
	if err == nil {
		raw, err = mapping.Unpack(packed.MsgPack)
	}
	if err != nil {
		diags.AddError("Cannot read a value from Terraform", err.Error()+".")
	}
	return raw
}
