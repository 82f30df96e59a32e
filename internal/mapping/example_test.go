package mapping_test

import (
	"encoding/json"
	"fmt"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/shared/wire"
)

func show(value any) {
	text, _ := json.Marshal(value) //nolint:errchkjson // Plain values.
	fmt.Println(string(text))
}

func text(f mapping.Field) mapping.Field {
	f.Optional = true
	return f
}

// Only what the plan changes is written, over the object as Rancher has it now.
func ExampleObject_Write() {
	fields := mapping.Object{
		"display_name": text(mapping.Field{}),
		"branch":       text(mapping.Field{Wire: "spec.gitBranch"}),
		"token":        text(mapping.Field{Hidden: true}),
	}
	rancher := wire.Object{"displayName": "changed by somebody", "spec": wire.Object{"gitBranch": "main", "unknown": 1}}
	prior := mapping.Values{"display_name": "shop", "branch": "main", "token": "t"}
	planned := mapping.Values{"display_name": "shop", "branch": "next", "token": "t"}
	if err := fields.Write(rancher, prior, planned, true); err == nil {
		show(rancher)
	}
	// Output: {"displayName":"changed by somebody","spec":{"gitBranch":"next","unknown":1},"token":"t"}
}

// An emptied value is left out on v1, and on v3 it is sent as the field says.
func ExampleObject_Write_clearing() {
	fields := mapping.Object{"a": text(mapping.Field{}), "b": text(mapping.Field{ClearsToNull: true}), "c": text(mapping.Field{ServerDefault: "usual"})}
	for _, v3 := range []bool{false, true} {
		rancher := wire.Object{"a": "x", "b": "x", "c": "x"}
		if err := fields.Write(rancher, mapping.Values(rancher.Clone()), mapping.Values{}, v3); err == nil {
			show(rancher)
		}
	}
	// Output:
	// {}
	// {"a":"","b":null,"c":"usual"}
}

// The state keeps the user's spelling and what Rancher never returns, and takes everything else from Rancher.
func ExampleObject_Read() {
	fields := mapping.Object{
		"values":  text(mapping.Field{Form: mapping.YAMLObject()}),
		"token":   text(mapping.Field{Hidden: true}),
		"branch":  text(mapping.Field{}),
		"enabled": {Kind: mapping.KindBool, Optional: true, Absent: true},
	}
	prior := mapping.Values{"values": "a: 1 # mine", "token": "t", "branch": "main"}
	show(fields.Read(wire.Object{"values": wire.Object{"a": 1}}, prior))
	// Output: {"branch":"","enabled":true,"token":"t","values":"a: 1 # mine"}
}

// The three reasons why a difference is no change.
func ExampleObject_Changed() {
	fields := mapping.Object{
		"spelling": text(mapping.Field{Form: mapping.CaseBlind()}),
		"silent":   text(mapping.Field{Computed: true}),
		"kept":     text(mapping.Field{KeepWhen: func(prior, _ mapping.Values) bool { return prior["spelling"] == "Retain" }}),
		"plain":    text(mapping.Field{}),
	}
	prior := mapping.Values{"spelling": "Retain", "silent": "a", "kept": "a", "plain": "a"}
	config := mapping.Values{"spelling": "retain", "kept": "b"}
	for _, name := range fields.Names() {
		fmt.Println(name, fields.Changed(name, prior, config))
	}
	// Output:
	// kept false
	// plain true
	// silent false
	// spelling false
}

// Of an object's labels, only those that the last apply set are planned away.
func ExampleObject_Settle() {
	fields, record := mapping.Object{"labels": mapping.Keys("Labels")}, &applied.Record{}
	record.Note(fields.Configured(mapping.Values{"labels": wire.Object{"team": "a", "old": "x"}}), false)
	prior := mapping.Raw{"labels": wire.Object{"team": "a", "old": "x", "somebodys": "y"}}
	config := mapping.Raw{"labels": wire.Object{"team": "b"}}
	show(fields.Settle(prior, config, config, record))
	// Output: {"labels":{"somebodys":"y","team":"b"}}
}

// A line from a file loses its newline. A script, and a Kubernetes object's own data, are sent as written.
func ExampleObject_Trimmed() {
	fields := mapping.Object{
		"image":  text(mapping.Field{}),
		"script": text(mapping.Field{Form: mapping.Document()}),
		"data":   {Kind: mapping.KindMap, Optional: true},
	}.Trimmed(false)
	show(fields.Values(mapping.Raw{"image": "ami-1\r\n", "script": "true\n", "data": wire.Object{"file": "line\n"}}))
	// Output: {"data":{"file":"line\n"},"image":"ami-1","script":"true\n"}
}

// Keyed blocks are a map on the wire, and keep the user's order in the state.
func ExampleShape() {
	fields := mapping.Object{"mirrors": {
		Kind: mapping.KindBlock, Optional: true, Shape: mapping.ShapeKeyed, Key: "host",
		Fields: mapping.Object{"host": text(mapping.Field{}), "url": text(mapping.Field{})},
	}}
	planned := mapping.Values{"mirrors": []any{wire.Object{"host": "z.test", "url": "one"}, wire.Object{"host": "a.test", "url": "two"}}}
	rancher := wire.Object{}
	if err := fields.Write(rancher, nil, planned, false); err == nil {
		show(rancher)
		show(fields.Read(rancher, planned))
	}
	// Output:
	// {"mirrors":{"a.test":{"url":"two"},"z.test":{"url":"one"}}}
	// {"mirrors":[{"host":"z.test","url":"one"},{"host":"a.test","url":"two"}]}
}
