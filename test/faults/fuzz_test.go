package faults_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
)

// No type's parser panics, and an import id that one accepts names an object.
func FuzzImportIDs(f *testing.F) {
	for _, seed := range []string{"u-abcde", "local.default/name", "local:p-abcde.name", "ns.local:p-abcde.ns:name", "token-abcde:secret", "fleet-default/name", ".", ":", "/", "a..b", "a.:"} {
		f.Add(seed)
	}
	types := samples.Types().Resources
	f.Fuzz(func(t *testing.T, importID string) {
		for _, def := range types {
			if def.Import == nil || def.Import.Parse == nil || importID == "" || importID != strings.TrimSpace(importID) {
				continue
			}
			id, known, ok := def.Import.Parse(importID)
			if ok && id == "" {
				t.Errorf("%s takes it, with no id", def.Name)
			}
			for name := range known {
				if _, declared := def.Fields[name]; ok && !declared {
					t.Errorf("%s gives %s, which it does not have", def.Name, name)
				}
			}
		}
	})
}

// Whatever Rancher sends, the mapper reads values that the schema can store, and reads the same ones again.
// The value is put in turn at each place where the type looks for one.
func FuzzMapper(f *testing.F) {
	for i, seed := range []string{`null`, `"text"`, `1e400`, `-1.5`, `true`, `[]`, `[null, 1, {"name": []}]`, `{"a": {"b": null}, "name": 1}`, `[[{}]]`} {
		for n := range 12 {
			f.Add(uint16(i*12+n), uint16(i*7+n*31), seed)
		}
	}
	types := samples.Types().Resources
	f.Fuzz(func(t *testing.T, which, where uint16, text string) {
		var wrapped wire.Object
		if json.Unmarshal([]byte(`{"value":`+text+`}`), &wrapped) != nil {
			return
		}
		def, wire := types[int(which)%len(types)], wire.Object{}
		for name, value := range filled(def.Fields) {
			// A field that refuses its filling is left out.
			_ = mapping.Object{name: def.Fields[name]}.Write(wire, nil, mapping.Values{name: value}, true)
		}
		if places := placesIn(map[string]any(wire)); len(places) > 0 {
			places[int(where)%len(places)](wrapped["value"])
		}
		provider, _ := acctest.Configure(t, nil, nil)
		read := def.Fields.Read(wire, def.Fields.Blank())
		// The provider takes a state apart by its schema, so it opens only values of the right types.
		stored := provider.Load(def.Name, def.SchemaVersion, acctest.Values(read)).State
		acctest.Equal(t, def.Name+", stored", acctest.Differences(def.Fields.Read(wire, mapping.Values(stored)), read, true), nil)
		acctest.Equal(t, def.Name+", read again", def.Fields.Read(wire, read), read)
		// It may refuse what it read, and must not panic.
		_ = def.Fields.Write(wire, read, filled(def.Fields), true)
	})
}

// filled has a value for every argument.
func filled(object mapping.Object) mapping.Values {
	all := mapping.Values{}
	for name, f := range object {
		all[name] = map[mapping.Kind]any{
			mapping.KindString: "{}", mapping.KindBool: true, mapping.KindInt: 1, mapping.KindFloat: 1.5,
			mapping.KindList: []any{"a"}, mapping.KindMap: map[string]any{"a": "1"}, mapping.KindBlock: []any{map[string]any(filled(f.Fields))},
		}[f.Kind]
	}
	return all
}

// placesIn returns a setter for each value within a JSON value, in a fixed order.
func placesIn(value any) (places []func(any)) {
	object := wire.AsObject(value)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		places = append(append(places, func(v any) { object[key] = v }), placesIn(object[key])...)
	}
	list := wire.AsList(value)
	for i := range list {
		places = append(append(places, func(v any) { list[i] = v }), placesIn(list[i])...)
	}
	return places
}
