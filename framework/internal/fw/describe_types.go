package fw

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/defaults"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"

	"terraform-provider-rancher2/internal/mapping"
)

// declareType sets the field's kind, and what else follows from its type.
func declareType(ctx context.Context, f *mapping.Field, of attr.Type) (err error) {
	f.Form = formOf(of)
	switch of.ValueType(ctx).(type) {
	case basetypes.ObjectValuable:
		f.Kind, f.Shape, f.Single, f.AsObject = mapping.KindBlock, mapping.ShapeOne, true, true
		return nil
	case basetypes.SetValuable:
		f.Kind, f.Set = mapping.KindList, true
	case basetypes.ListValuable:
		f.Kind = mapping.KindList
	case basetypes.MapValuable:
		f.Kind = mapping.KindMap
	default:
		f.Kind, err = scalarKind(ctx, of)
		return err
	}
	if f.Kind == mapping.KindList && objectTypeIn(of) != nil {
		f.Kind = mapping.KindBlock
		return nil
	}
	f.Elem, err = scalarKind(ctx, elementTypeOf(of))
	if err != nil {
		return fmt.Errorf("its elements: %w", err)
	}
	return nil
}

func scalarKind(ctx context.Context, of attr.Type) (mapping.Kind, error) {
	if of == nil {
		return 0, errors.New("a list, a set or a map needs an ElementType, such as types.StringType")
	}
	switch of.ValueType(ctx).(type) {
	case basetypes.StringValuable:
		return mapping.KindString, nil
	case basetypes.BoolValuable:
		return mapping.KindBool, nil
	case basetypes.Int64Valuable, basetypes.Int32Valuable:
		return mapping.KindInt, nil
	case basetypes.Float64Valuable, basetypes.Float32Valuable:
		return mapping.KindFloat, nil
	case basetypes.NumberValuable:
		return 0, errors.New("a Number of any precision is not supported: use Int64 or Float64")
	}
	return 0, fmt.Errorf("the type %s is not supported: use blocks, or a string of the type fw.YAMLObject", of)
}

// elementTypeOf returns the type of the elements of a list, a set or a map, and any other type as it is.
func elementTypeOf(of attr.Type) attr.Type {
	if container, is := of.(attr.TypeWithElementType); is {
		return container.ElementType()
	}
	return of
}

// objectTypeIn returns the type of an object, or of the objects in a collection. For any other type it returns nil.
func objectTypeIn(of attr.Type) attr.TypeWithAttributeTypes {
	object, _ := elementTypeOf(of).(attr.TypeWithAttributeTypes)
	return object
}

// defaultOf asks an attribute's Default for its value, which it returns as a member of a mapping.Raw.
func defaultOf(ctx context.Context, attribute any, at path.Path) (value any, hasDefault bool, err error) {
	declared := reflect.Indirect(reflect.ValueOf(attribute)).FieldByName("Default")
	if !declared.IsValid() || declared.IsNil() {
		return nil, false, nil
	}
	planned, diags := askDefault(ctx, declared, at)
	if planned == nil || diags.HasError() {
		noValue := errors.New("its Default failed or set no PlanValue: it must give a value without a configuration")
		return nil, true, errors.Join(noValue, asError(ctx, diags))
	}
	if small, is := planned.(basetypes.Float32Value); is && !small.IsNull() && !small.IsUnknown() {
		// A plain conversion would turn 0.1 into 0.10000000149.
		value, err = strconv.ParseFloat(fmt.Sprint(small.ValueFloat32()), 64)
		return value, true, err
	}
	value, err = unpackValue(ctx, planned)
	if err == nil && !mapping.Known(value) {
		err = errors.New("its default is unknown: make it computed, with no default")
	}
	return value, true, err
}

// askDefault calls the one method of a defaults.String, a defaults.List or any of their siblings.
// Their requests and responses differ only in type.
func askDefault(ctx context.Context, declared reflect.Value, at path.Path) (attr.Value, diag.Diagnostics) {
	method := declared.MethodByName("Default" + declared.Type().Name())
	request := reflect.ValueOf(defaults.StringRequest{Path: at}).Convert(method.Type().In(1))
	response := reflect.New(method.Type().In(2).Elem())
	method.Call([]reflect.Value{reflect.ValueOf(ctx), request, response})
	value, _ := response.Elem().FieldByName("PlanValue").Interface().(attr.Value)
	diags, _ := response.Elem().FieldByName("Diagnostics").Interface().(diag.Diagnostics)
	return value, diags
}

// withTypedDefault gives the field's default the form of the field's own values.
func withTypedDefault(f mapping.Field) mapping.Field {
	if f.Default != nil {
		alone, raw := mapping.Object{"": f}, mapping.Raw{"": f.Default}
		objectsAsBlocks(alone, raw)
		f.Default = alone.AsWritten(raw)[""]
	}
	return f
}
