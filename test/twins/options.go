package twins

import (
	"fmt"
	"reflect"
	"runtime"

	"terraform-provider-rancher2/internal/mapping"
)

// Options describes, by dotted path, the options of each field that have an effect. A port's must equal its twin's.
func Options(fields mapping.Object) map[string]map[string]string {
	all := map[string]map[string]string{}
	var walk func(fields mapping.Object, prefix string, settable bool)
	walk = func(fields mapping.Object, prefix string, settable bool) {
		for name, f := range fields {
			all[prefix+name] = MembersSet(inEffect(name, f, settable))
			walk(f.Fields, prefix+name+".", settable && f.Settable())
		}
	}
	walk(fields, "", true)
	return all
}

// inEffect leaves out what the mapper does not read, and what the test of schemas compares.
// Nothing inside a result can be set, whatever it declares.
func inEffect(name string, f mapping.Field, settable bool) mapping.Field {
	f.Wire, f.Description, f.Deprecated, f.Fields, f.Range = f.WirePath(name), "", "", nil, nil
	// OftenSecret has done its work once the write-only form is there.
	f.OftenSecret = false
	if f.Local && !f.Metadata {
		f.Wire = ""
	}
	if settable && f.Settable() {
		return f
	}
	if f.Form.FromWire == nil && f.Form.Stored == nil {
		f.Form = mapping.Form{}
	}
	return mapping.Field{
		Kind: f.Kind, Elem: f.Elem, Set: f.Set, Computed: f.Computed, Sensitive: f.Sensitive, Volatile: f.Volatile,
		Form: f.Form, Wire: f.Wire, Local: f.Local, Hidden: f.Hidden, Absent: f.Absent, Metadata: f.Metadata,
		Shape: f.Shape, Key: f.Key, Always: f.Always, EmptyCounts: f.EmptyCounts,
	}
}

// MembersSet describes the members of a struct that are set. A function is known by where it is written.
func MembersSet(of any) map[string]string {
	described := map[string]string{}
	for field, value := range reflect.ValueOf(of).Fields() {
		if !value.IsZero() {
			described[field.Name] = describe(value)
		}
	}
	return described
}

func describe(value reflect.Value) string {
	switch value.Kind() {
	case reflect.Func:
		return fmt.Sprint(runtime.FuncForPC(value.Pointer()).FileLine(value.Pointer()))
	case reflect.Pointer:
		return describe(value.Elem())
	case reflect.Struct:
		return fmt.Sprint(MembersSet(value.Interface()))
	case reflect.Slice:
		var items []string
		for _, item := range value.Seq2() {
			items = append(items, describe(item))
		}
		return fmt.Sprint(items)
	default:
		return fmt.Sprintf("%#v", value.Interface())
	}
}
