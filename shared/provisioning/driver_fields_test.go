package provisioning

import (
	"strings"
	"testing"
)

func TestAFieldsTextBecomesTheTypeThatTheDriverWants(t *testing.T) {
	driver := DriverFields{"hetzner", object(t, `{"private": {"type": "boolean"}, "port": {"type": "int"},
		"networks": {"type": "array[string]"}, "token": {"type": "password"}}`)}
	for _, c := range []struct {
		field, text string
		want        any
		refusal     string
	}{
		{"private", " True ", true, ""},
		{"port", "22", 22, ""},
		{"networks", `["a", 1]`, []string{"a", "1"}, ""},
		{"token", " s3cret ", " s3cret ", ""},
		{"private", "s3cret", nil, "true or false"},
		{"port", "s3cret", nil, "whole number"},
		{"networks", "s3cret", nil, "jsonencode"},
		{"networks", `[{"s3cret": 1}]`, nil, "jsonencode"},
		{"tokn", "s3cret", nil, "networks, port, private, token"},
	} {
		got, err := driver.Value(c.field, c.text)
		equal(t, c.field+" = "+c.text, got, c.want)
		refuses(t, c.field+" = "+c.text, err, c.refusal)
		if err != nil && strings.Contains(err.Error(), "s3cret") {
			t.Errorf("the error quotes the text: %v", err)
		}
	}
}
