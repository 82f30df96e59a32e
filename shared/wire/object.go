// Package wire has the JSON object that Rancher's APIs send and receive, and accessors for its fields.
package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"strconv"
	"strings"
)

// Object is a JSON object. Its accessors take dotted paths, in which a number
// indexes a list, and return a zero value for whatever is absent or of another
// type. Decoded numbers are json.Number, so a write-back does not round them.
type Object map[string]any

// UnmarshalJSON decodes an object and keeps its numbers exact.
func (o *Object) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode((*map[string]any)(o))
}

// Mapper is a named map type of another package, such as Terraform's values, that may be nested in an Object.
type Mapper interface{ Map() map[string]any }

// AsObject returns v if it is an object, and otherwise nil.
func AsObject(v any) Object {
	switch v := v.(type) {
	case Object:
		return v
	case map[string]any:
		return v
	case Mapper:
		return v.Map()
	}
	return nil
}

// AsList returns v if it is a list, and otherwise nil.
func AsList(v any) []any {
	list, _ := v.([]any)
	return list
}

// AsString returns the text of a string, a number or a boolean.
func AsString(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case json.Number, bool, int, int64:
		return fmt.Sprint(v)
	}
	return ""
}

// AsInt returns the whole number in v, which may be written as a string.
func AsInt(v any) int {
	n, _ := strconv.Atoi(AsString(v))
	return n
}

// Get returns the value at a path, or nil.
func (o Object) Get(path string) any {
	var at any = o
	for key := range strings.SplitSeq(path, ".") {
		list, isList := at.([]any)
		if !isList {
			at = AsObject(at)[key]
			continue
		}
		i, err := strconv.Atoi(key)
		if err != nil || i < 0 || i >= len(list) {
			return nil
		}
		at = list[i]
	}
	return at
}

// String returns the text at a path.
func (o Object) String(path string) string { return AsString(o.Get(path)) }

// Int returns the whole number at a path.
func (o Object) Int(path string) int { return AsInt(o.Get(path)) }

// Bool returns the boolean at a path.
func (o Object) Bool(path string) bool { return o.String(path) == "true" }

// Object returns the object at a path. Changing it changes o.
func (o Object) Object(path string) Object { return AsObject(o.Get(path)) }

// Objects returns the objects of the list at a path. Changing one changes o.
func (o Object) Objects(path string) []Object {
	var objects []Object
	for _, item := range AsList(o.Get(path)) {
		if object := AsObject(item); object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

// Strings returns the list of strings at a path.
func (o Object) Strings(path string) []string {
	var texts []string
	for _, item := range AsList(o.Get(path)) {
		texts = append(texts, AsString(item))
	}
	return texts
}

// StringMap returns a copy of the map of strings at a path, never nil.
func (o Object) StringMap(path string) map[string]string {
	texts := map[string]string{}
	for key, value := range o.Object(path) {
		texts[key] = AsString(value)
	}
	return texts
}

// Set stores a copy of value at a path of object keys, making the objects on the way.
func (o Object) Set(path string, value any) {
	key, rest, nested := strings.Cut(path, ".")
	if !nested {
		o[key] = clone(value)
		return
	}
	if AsObject(o[key]) == nil {
		o[key] = map[string]any{}
	}
	AsObject(o[key]).Set(rest, value)
}

// Delete removes the key at a path.
func (o Object) Delete(path string) {
	if i := strings.LastIndexByte(path, '.'); i >= 0 {
		delete(o.Object(path[:i]), path[i+1:])
		return
	}
	delete(o, path)
}

// Clone returns a deep copy, never nil.
func (o Object) Clone() Object { return AsObject(clone(o)) }

// clone copies a value into the plain containers that the accessors read.
func clone(v any) any {
	switch v := v.(type) {
	case Object:
		return cloneMap(v)
	case map[string]any:
		return cloneMap(v)
	case Mapper:
		return cloneMap(v.Map())
	case map[string]string:
		return cloneMap(v)
	case []any:
		return cloneList(v)
	case []string:
		return cloneList(v)
	case []Object:
		return cloneList(v)
	}
	// A list of Mappers has a type that this package cannot name.
	if list := reflect.ValueOf(v); list.Kind() == reflect.Slice && list.Type().Elem().Implements(reflect.TypeFor[Mapper]()) {
		out := make([]any, list.Len())
		for i := range out {
			out[i] = clone(list.Index(i).Interface())
		}
		return out
	}
	return v
}

func cloneMap[T any](m map[string]T) map[string]any {
	out := make(map[string]any, len(m))
	for key, value := range m {
		out[key] = clone(value)
	}
	return out
}

func cloneList[T any](list []T) []any {
	out := make([]any, len(list))
	for i, value := range list {
		out[i] = clone(value)
	}
	return out
}

// SameJSON reports whether two values encode to the same JSON.
func SameJSON(a, b any) bool {
	x, errX := json.Marshal(a)
	y, errY := json.Marshal(b)
	return errX == nil && errY == nil && bytes.Equal(x, y)
}

// IsZero reports whether a JSON value says nothing: null, false, 0, "", or an
// empty list or object.
func IsZero(v any) bool {
	switch v := v.(type) {
	case nil:
		return true
	case string:
		return v == ""
	case []any:
		return len(v) == 0
	case Object, Mapper, map[string]any:
		return len(AsObject(v)) == 0
	}
	text := AsString(v)
	return text == "0" || text == "false"
}

// ChangeKeys applies the difference between two maps to the one at a path.
// Keys that the server has gained since prior was read survive.
func (o Object) ChangeKeys(path string, prior, planned map[string]string) {
	if maps.Equal(prior, planned) {
		return
	}
	keys := o.StringMap(path)
	for key := range prior {
		if _, kept := planned[key]; !kept {
			delete(keys, key)
		}
	}
	for key, value := range planned {
		if old, had := prior[key]; !had || old != value {
			keys[key] = value
		}
	}
	o.Set(path, keys)
}

// Recovered is a secret that Rancher leaves out of an object, and that the object's store has read some other way.
// An update that does not change a Recovered secret keeps it. Any other hidden secret is sent again from the state.
type Recovered string

// IsRecovered reports whether the value at a path is Recovered.
func (o Object) IsRecovered(path string) bool {
	_, recovered := o.Get(path).(Recovered)
	return recovered
}
