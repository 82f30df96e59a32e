package fw

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
)

// unknown stands in plain values for what is known only at apply. It equals nothing.
type unknown struct{}

// Values returns a model's attributes by name, as shared/ takes them. Null is nil.
func Values(model any) shared.Object { return shared.AsObject(plain(model)) }

// plain converts a value, a model or a slice of models. An object or a model becomes a shared.Object, and a map a map.
func plain(value any) any {
	if v, isValue := value.(attr.Value); isValue && v.IsNull() {
		return nil
	} else if isValue && v.IsUnknown() {
		return unknown{}
	}
	switch v := value.(type) {
	case types.String:
		return v.ValueString()
	case types.Bool:
		return v.ValueBool()
	case types.Int64:
		return int(v.ValueInt64())
	case types.Float64:
		return v.ValueFloat64()
	case interface{ Elements() []attr.Value }:
		return plain(v.Elements())
	case types.Map:
		return plainEntries(v.Elements())
	case interface{ Attributes() map[string]attr.Value }:
		return shared.Object(plainEntries(v.Attributes()))
	}
	v := reflect.ValueOf(value)
	if v.Kind() == reflect.Slice {
		list := make([]any, v.Len())
		for i := range list {
			list[i] = plain(v.Index(i).Interface())
		}
		return list
	}
	object := shared.Object{}
	for field, member := range v.Fields() {
		object[field.Tag.Get("tfsdk")] = plain(member.Interface())
	}
	return object
}

func plainEntries(entries map[string]attr.Value) map[string]any {
	out := make(map[string]any, len(entries))
	for key, entry := range entries {
		if !entry.IsNull() {
			out[key] = plain(entry)
		}
	}
	return out
}

// Equality is when two spellings mean the same. Null always equals an empty value, and an empty block no block.
type Equality struct {
	// Text compares strings, those in a list or a map too.
	Text func(a, b string) bool
	// AnyOrder disregards the order of a list.
	AnyOrder bool
}

func same(a, b any) bool { return Equality{}.holds(plain(a), plain(b)) }

func empty(value any) bool { return Equality{}.holds(plain(value), nil) }

// holds compares plain values.
func (e Equality) holds(a, b any) bool {
	if a == nil {
		a, b = b, a
	}
	switch a := a.(type) {
	case unknown:
		return false
	case shared.Object:
		other := shared.AsObject(b)
		names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(other))
		return b != unknown{} && !slices.ContainsFunc(names, func(name string) bool { return !e.holds(a[name], other[name]) })
	case map[string]any:
		return b != unknown{} && maps.EqualFunc(a, shared.AsObject(b), e.holds)
	case []any:
		return b != unknown{} && slices.EqualFunc(e.items(a), e.items(shared.AsList(b)), e.holds)
	case string:
		if other, isText := b.(string); isText && e.Text != nil && e.Text(check.TrimLine(a), check.TrimLine(other)) {
			return true
		}
	}
	return a == b || shared.IsZero(a) && shared.IsZero(b)
}

// items returns the elements of a list that count, in the order in which they are compared.
func (e Equality) items(list []any) []any {
	list = slices.DeleteFunc(slices.Clone(list), func(item any) bool { return shared.AsObject(item) != nil && e.holds(item, nil) })
	if e.AnyOrder {
		slices.SortFunc(list, func(a, b any) int { return strings.Compare(sortKey(a), sortKey(b)) })
	}
	return list
}

// sortKey is the same for a block with nulls and one with empty values.
func sortKey(item any) string {
	key, block := shared.AsString(item), shared.AsObject(item)
	for _, name := range slices.Sorted(maps.Keys(block)) {
		if !shared.IsZero(block[name]) {
			key += name + "\x00" + sortKey(block[name]) + "\x00"
		}
	}
	return key
}

// null returns the null of a type.
func null(ctx context.Context, of attr.Type) attr.Value { return build(ctx, of, nil) }

// zero returns the empty value of a type, and null for an object.
func zero(ctx context.Context, of attr.Type) attr.Value {
	return build(ctx, of, map[reflect.Type]any{
		reflect.TypeFor[types.String](): "", reflect.TypeFor[types.Bool](): false,
		reflect.TypeFor[types.Int64](): 0, reflect.TypeFor[types.Float64](): 0,
		reflect.TypeFor[types.List](): []tftypes.Value{}, reflect.TypeFor[types.Set](): []tftypes.Value{},
		reflect.TypeFor[types.Map](): map[string]tftypes.Value{},
	}[reflect.TypeOf(of.ValueType(ctx))])
}

func build(ctx context.Context, of attr.Type, raw any) attr.Value {
	value, _ := of.ValueFromTerraform(ctx, tftypes.NewValue(of.TerraformType(ctx), raw)) // It fails only for another type.
	return value
}
