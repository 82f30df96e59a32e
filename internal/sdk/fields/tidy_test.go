package fields_test

import (
	"testing"

	"github.com/hashicorp/go-cty/cty"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/shared"
)

func expect(t *testing.T, what string, got, want any) {
	t.Helper()
	if !shared.SameJSON(got, want) {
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
		"a file of one line":     {fields.Document(""), false, "#cloud-config\n", "#cloud-config\n"},
		"indented YAML":          {fields.YAML(""), true, "  a: 1\n  b: 2\n", "  a: 1\n  b: 2\n"},
		"indented PEM":           {fields.PEM(""), false, "\ufeff  -----BEGIN X-----\n\tYQ==\n  -----END X-----\n  ", pem},
	} {
		o := fields.Object{"a": tc.field}.Trimmed(tc.v3)
		config := cty.ObjectVal(map[string]cty.Value{"a": cty.StringVal(tc.written)})
		values := o.Values(config)
		expect(t, name, values["a"], tc.want)
		o.Respell(values, o.AsWritten(config))
		expect(t, name+" in the state", values["a"], tc.written)
	}
}

func TestAKubernetesMapIsTheUsersOwn(t *testing.T) {
	config := cty.ObjectVal(map[string]cty.Value{"data": cty.MapVal(map[string]cty.Value{"file": cty.StringVal("line\n")})})
	expect(t, "v1", fields.Object{"data": fields.Map("")}.Trimmed(false).Values(config).String("data.file"), "line\n")
	expect(t, "v3", fields.Object{"data": fields.Map("")}.Trimmed(true).Values(config).String("data.file"), "line")
}

func TestRespellLeavesDriftAndFollowsKeys(t *testing.T) {
	o := fields.Object{"pools": fields.Blocks("", fields.Object{"name": fields.String(""), "size": fields.String("")}).MatchBy("name")}.Trimmed(true)
	values := pools(fields.Values{"name": "b", "size": "drifted"}, fields.Values{"name": "a", "size": "s"})
	o.Respell(values, pools(fields.Values{"name": "a\n", "size": "s\n"}, fields.Values{"name": "b\n", "size": "s\n"}))
	expect(t, "the state", values, pools(fields.Values{"name": "b\n", "size": "drifted"}, fields.Values{"name": "a\n", "size": "s\n"}))
}
