package twins_test

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"terraform-provider-rancher2/framework"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/test/kit/acctest"
)

// Both twins run the same mapper and the same life cycle. Given the same fields and behaviour, they can only do the same.
func TestDescriptionsAgree(t *testing.T) {
	t.Parallel()
	ports, err := framework.Types(t.Context())
	acctest.Must(t, err)
	among := func(ports []lifecycle.Type) func(*testing.T, lifecycle.Type) {
		return func(t *testing.T, twin lifecycle.Type) {
			port := ports[slices.IndexFunc(ports, func(port lifecycle.Type) bool { return port.Name == twin.Name })]
			acctest.Equal(t, "the timeouts", port.Timeouts, twin.Timeouts)
			acctest.Equal(t, "the filters", port.FindBy, twin.FindBy)
			acctest.Equal(t, "the behaviour", setIn(port.Behaviour), setIn(twin.Behaviour))
			compareFields(t, "", port.Fields, twin.Fields, true)
		}
	}
	eachPort(t, among(ports.Resources))
	eachPortedLookup(t, among(ports.DataSources))
}

func compareFields(t *testing.T, prefix string, port, twin mapping.Object, settable bool) {
	t.Helper()
	acctest.Equal(t, "the fields of "+prefix, port.Names(), twin.Names())
	for _, name := range twin.Names() {
		acctest.Equal(t, prefix+name, setIn(inEffect(name, port[name], settable)), setIn(inEffect(name, twin[name], settable)))
		compareFields(t, prefix+name+".", port[name].Fields, twin[name].Fields, settable && twin[name].Settable())
	}
}

// inEffect leaves out what the mapper does not read, and what the test of schemas compares.
// Nothing inside a result can be set, whatever it declares.
func inEffect(name string, f mapping.Field, settable bool) mapping.Field {
	f.Wire, f.Description, f.Deprecated, f.Fields, f.Range = f.WirePath(name), "", "", nil, nil
	if f.Local && !f.Metadata {
		f.Wire = ""
	}
	if settable && f.Settable() {
		return f
	}
	if f.Form.FromWire == nil {
		f.Form = mapping.Form{}
	}
	return mapping.Field{
		Kind: f.Kind, Computed: f.Computed, Sensitive: f.Sensitive, Volatile: f.Volatile, Form: f.Form, Wire: f.Wire, Local: f.Local,
		Hidden: f.Hidden, Absent: f.Absent, Metadata: f.Metadata, Shape: f.Shape, Key: f.Key, Always: f.Always,
	}
}

// setIn describes the members of a struct that are set. A function is known by where it is written.
func setIn(of any) map[string]string {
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
	case reflect.Struct, reflect.Pointer:
		return fmt.Sprint(setIn(reflect.Indirect(value).Interface()))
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
