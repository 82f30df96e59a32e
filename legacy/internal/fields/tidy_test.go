package fields_test

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared/wire"
)

func expect(t *testing.T, what string, got, want any) {
	t.Helper()
	if !wire.SameJSON(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func TestWhatIsTrimmed(t *testing.T) {
	const pem = "-----BEGIN X-----\nYQ==\n-----END X-----\n"
	for name, tc := range map[string]struct {
		field         fields.Field
		v3            bool
		written, want string
	}{
		"a v3 text":              {fields.String(""), true, " one\ntwo\n", "one\ntwo"},
		"a line from a file":     {fields.String(""), false, "  ami-1\r\n", "ami-1"},
		"a space that was typed": {fields.String(""), false, "hunter2 ", "hunter2 "},
		"one that v3 never sees": {fields.String("").Local(), true, "hunter2 ", "hunter2 "},
		"a known form":           {fields.String("").Check(check.ID), false, " id ", "id"},
		"a script":               {fields.String(""), false, "#!/bin/sh\r\n  true\n", "#!/bin/sh\r\n  true\n"},
		"a file of one line":     {fields.String("").As(mapping.Document()), false, "#cloud-config\n", "#cloud-config\n"},
		"indented YAML":          {fields.YAML(""), true, "  a: 1\n  b: 2\n", "  a: 1\n  b: 2\n"},
		"indented PEM":           {fields.String("").As(mapping.PEM()), false, "\ufeff  -----BEGIN X-----\n\tYQ==\n  -----END X-----\n  ", pem},
	} {
		o := fields.Object{"a": tc.field}.Mapping().Trimmed(tc.v3)
		config := mapping.Raw{"a": tc.written}
		values := o.Values(config)
		expect(t, name, values["a"], tc.want)
		o.Respell(values, o.AsWritten(config))
		expect(t, name+" in the state", values["a"], tc.written)
	}
}

func TestAKubernetesMapIsTheUsersOwn(t *testing.T) {
	config := mapping.Raw{"data": map[string]any{"file": "line\n"}}
	expect(t, "v1", fields.Object{"data": fields.Map("")}.Mapping().Trimmed(false).Values(config).String("data.file"), "line\n")
	expect(t, "v3", fields.Object{"data": fields.Map("")}.Mapping().Trimmed(true).Values(config).String("data.file"), "line")
}

func TestRespellLeavesDriftAndFollowsKeys(t *testing.T) {
	o := fields.Object{"pools": fields.Blocks("", fields.Object{"name": fields.String(""), "size": fields.String("")}).MatchBy("name")}.Mapping().Trimmed(true)
	values := pools(mapping.Values{"name": "b", "size": "drifted"}, mapping.Values{"name": "a", "size": "s"})
	o.Respell(values, pools(mapping.Values{"name": "a\n", "size": "s\n"}, mapping.Values{"name": "b\n", "size": "s\n"}))
	expect(t, "the state", values, pools(mapping.Values{"name": "b\n", "size": "drifted"}, mapping.Values{"name": "a\n", "size": "s\n"}))
}

func TestOneFormAddsToAnother(t *testing.T) {
	shouted := mapping.Form{ToWire: func(value any) (any, error) { return strings.ToUpper(wire.AsString(value)), nil }}
	o := fields.Object{"a": fields.String("").As(mapping.Trimmed()).As(shouted)}.Mapping()
	expect(t, "the object", written(t, o, nil, nil, o.Values(mapping.Raw{"a": " text "}), false), wire.Object{"a": "TEXT"})
}
