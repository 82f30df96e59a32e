package fw

import (
	"maps"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/shared"
)

// Attribute is the types that a model's attributes have. Lists and maps hold strings.
type Attribute interface {
	attr.Value
	types.String | types.Bool | types.Int64 | types.Float64 | types.List | types.Map
}

// Read stores what Rancher holds, absence included. A value that means the same
// as the one there leaves that alone, so null stays null and the user's spelling stays.
func Read[T Attribute](into *T, wire any, equality ...Equality) {
	value, _ := coerce(*into, wire).(T)
	if !append(equality, Equality{})[0].holds(plain(value), plain(*into)) {
		*into = value
	}
}

// ReadIfPresent is Read for what only the answer to a create holds.
func ReadIfPresent[T Attribute](into *T, wire any) {
	if wire != nil {
		Read(into, wire)
	}
}

// AddKeys is Read for labels or annotations of which Rancher stores only its own: they join those that are there.
func AddKeys(into *types.Map, wire any) {
	keys := shared.AsObject(plain(*into)).Clone()
	maps.Copy(keys, shared.AsObject(wire))
	Read(into, keys)
}

// coerce gives a wire value the type of another value, whatever the server sent.
func coerce(like attr.Value, wire any) attr.Value {
	switch like.(type) {
	case types.Bool:
		return types.BoolValue(shared.AsString(wire) == "true")
	case types.Int64:
		return types.Int64Value(int64(shared.AsInt(wire)))
	case types.Float64:
		n, _ := strconv.ParseFloat(shared.AsString(wire), 64)
		return types.Float64Value(n)
	case types.List:
		var items []attr.Value
		for _, item := range shared.AsList(wire) {
			items = append(items, types.StringValue(shared.AsString(item)))
		}
		return types.ListValueMust(types.StringType, items)
	case types.Map:
		entries := map[string]attr.Value{}
		for key, item := range shared.AsObject(wire) {
			entries[key] = types.StringValue(shared.AsString(item))
		}
		return types.MapValueMust(types.StringType, entries)
	default:
		return types.StringValue(shared.AsString(wire))
	}
}
