package mapping

import "terraform-provider-rancher2/shared/wire"

// Three kinds of JSON-like object pass through the provider. Each has a type of its own, so that the compiler refuses
// one in the place of another:
//
//	Raw          what Terraform sent, by attribute name    Object.Values turns it into Values
//	Values       tidied and typed, by attribute name       Object.Write applies them to a wire.Object
//	wire.Object  Rancher's JSON, by wire name              Object.Read turns it into Values

// Values are attribute values by name: string, int, float64, bool, []any and map[string]any. A block is a list of
// maps. A nil value means that the user said nothing. The accessors take dotted paths, as those of wire.Object do.
type Values map[string]any

// Raw is a state, a plan or a configuration as Terraform sent it, with its `id` and `timeouts`. It is nil for a null.
// It has the containers of Values, and loses nothing: a null in a map stays, and no string is tidied.
type Raw map[string]any

// AsValues returns a nested value as Values if it is a map, and otherwise nil.
func AsValues(value any) Values { return Values(wire.AsObject(value)) }

// AsRaw returns a nested value as Raw if it is a map, and otherwise nil.
func AsRaw(value any) Raw { return Raw(wire.AsObject(value)) }

// Map implements wire.Mapper, so that Values can be nested in any object.
func (v Values) Map() map[string]any { return v }

// Get returns the value at a path, or nil.
func (v Values) Get(path string) any { return wire.Object(v).Get(path) }

// String returns the text at a path.
func (v Values) String(path string) string { return wire.Object(v).String(path) }

// Int returns the whole number at a path.
func (v Values) Int(path string) int { return wire.Object(v).Int(path) }

// Bool returns the boolean at a path.
func (v Values) Bool(path string) bool { return wire.Object(v).Bool(path) }

// Strings returns the list of strings at a path.
func (v Values) Strings(path string) []string { return wire.Object(v).Strings(path) }

// StringMap returns a copy of the map of strings at a path, never nil.
func (v Values) StringMap(path string) map[string]string { return wire.Object(v).StringMap(path) }

// Object returns the block or the map at a path. Changing the result changes v.
func (v Values) Object(path string) Values { return AsValues(v.Get(path)) }

// Objects returns the known blocks at a path. Changing one changes v.
func (v Values) Objects(path string) []Values {
	var all []Values
	for _, block := range wire.Object(v).Objects(path) {
		all = append(all, Values(block))
	}
	return all
}

// Set stores a copy of value at a path of names, making the maps on the way.
func (v Values) Set(path string, value any) { wire.Object(v).Set(path, value) }

// Delete removes the value at a path.
func (v Values) Delete(path string) { wire.Object(v).Delete(path) }

// Clone returns a deep copy, never nil.
func (v Values) Clone() Values { return Values(wire.Object(v).Clone()) }

// Map implements wire.Mapper, so that a Raw can be nested in any object.
func (r Raw) Map() map[string]any { return r }

// Get returns the value at a path, or nil.
func (r Raw) Get(path string) any { return wire.Object(r).Get(path) }

// String returns the text at a path.
func (r Raw) String(path string) string { return wire.Object(r).String(path) }

// Object returns the block or the map at a path. Changing the result changes r.
func (r Raw) Object(path string) Raw { return AsRaw(r.Get(path)) }

// Clone returns a deep copy, never nil.
func (r Raw) Clone() Raw { return Raw(wire.Object(r).Clone()) }

// elements returns each item of a list as a map of type M. An item that is no map is nil.
func elements[M ~map[string]any](value any) []M {
	list := wire.AsList(value)
	out := make([]M, len(list))
	for i, item := range list {
		out[i] = M(wire.AsObject(item))
	}
	return out
}

// blocks returns the elements of a block's value.
func blocks(value any) []Values { return elements[Values](value) }

// rawBlocks returns the elements of a block's value as Terraform sent it.
func rawBlocks(value any) []Raw { return elements[Raw](value) }

// asList is the reverse of blocks and of rawBlocks.
func asList[M ~map[string]any](all []M) []any {
	list := make([]any, len(all))
	for i, block := range all {
		list[i] = map[string]any(block)
	}
	return list
}
