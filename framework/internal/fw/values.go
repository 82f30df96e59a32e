package fw

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/wire"
)

// This file converts between the framework's values and those of package mapping.

// unpack converts a state, a plan or a configuration.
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
		diags.AddError("Cannot read a value from Terraform", err.Error()+". This is a bug in the provider: report it.")
	}
	return raw
}

// unpackValue converts the value of one attribute.
func unpackValue(ctx context.Context, value attr.Value) (any, error) {
	inner, err := value.ToTerraformValue(ctx)
	if err != nil {
		return nil, err
	}
	holder := tftypes.Object{AttributeTypes: map[string]tftypes.Type{"value": inner.Type()}}
	var diags diag.Diagnostics
	raw := unpack(tftypes.NewValue(holder, map[string]tftypes.Value{"value": inner}), &diags)
	return raw["value"], asError(ctx, diags)
}

// unpack converts a state, a plan or a configuration of this type.
func (d described) unpack(value tftypes.Value, diags *diag.Diagnostics) mapping.Raw {
	raw := unpack(value, diags)
	objectsAsBlocks(d.Fields, raw)
	return raw
}

// objectsAsBlocks wraps each object in a list, since package mapping knows it as a single block.
func objectsAsBlocks(fields mapping.Object, raw mapping.Raw) {
	for name, f := range fields {
		if f.AsObject && mapping.AsRaw(raw[name]) != nil {
			raw[name] = []any{raw[name]}
		}
		for _, block := range wire.AsList(raw[name]) {
			objectsAsBlocks(f.Fields, mapping.AsRaw(block))
		}
	}
}

// state is base, which may be nil, with an id and some values.
func (d described) state(id string, base mapping.Raw, values mapping.Values, diags *diag.Diagnostics) tfsdk.State {
	return d.pack(overlay(id, base, values), diags)
}

// overlay returns a copy of base with an id and some values, and with null for whatever is still unknown.
func overlay(id string, base mapping.Raw, values mapping.Values) mapping.Raw {
	raw := base.Clone()
	maps.Copy(raw, values.Clone())
	if id != "" {
		raw["id"] = id
	}
	return mapping.AsRaw(mapping.FillUnknown(raw, nil))
}

// pack gives a value the schema's type. Each attribute that the value lacks is null.
func (d described) pack(raw mapping.Raw, diags *diag.Diagnostics) tfsdk.State {
	state := tfsdk.State{Schema: d.of.Schema, Raw: tftypes.NewValue(d.valueType, nil)}
	packed, err := mapping.Pack(mapping.AsRaw(conform(raw, d.valueType)))
	if err == nil {
		state.Raw, err = tfprotov6.DynamicValue{MsgPack: packed}.Unmarshal(d.valueType)
	}
	if err != nil {
		diags.AddError("Cannot store "+d.Name, err.Error()+". This is a bug in the provider: report it.")
	}
	return state
}

// conform gives each object exactly the attributes of its type, and undoes objectsAsBlocks.
func conform(value any, ty tftypes.Type) any {
	switch ty := ty.(type) {
	case tftypes.Object:
		if blocks, isList := value.([]any); isList && len(blocks) == 0 {
			return nil
		} else if isList {
			value = blocks[0]
		}
		given := mapping.AsRaw(value)
		if given == nil {
			return value
		}
		object := make(map[string]any, len(ty.AttributeTypes))
		for name, inner := range ty.AttributeTypes {
			object[name] = conform(given[name], inner)
		}
		return object
	case tftypes.List:
		return conformEach(value, ty.ElementType)
	case tftypes.Set:
		return conformEach(value, ty.ElementType)
	}
	return value
}

func conformEach(value any, element tftypes.Type) any {
	items := slices.Clone(wire.AsList(value))
	if len(items) == 0 {
		return value
	}
	for i, item := range items {
		items[i] = conform(item, element)
	}
	return items
}
