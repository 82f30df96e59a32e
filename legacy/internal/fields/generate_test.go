package fields_test

import (
	"testing"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
)

func TestGeneratedTellsUnsetFromZero(t *testing.T) {
	t.Parallel()
	object := fields.Object{"pool": fields.Blocks("", fields.Object{
		"limit": fields.Int("").Between(10, 63), "size": fields.Int("").Default(1), "os": fields.String("").Default("linux"), "keys": fields.Map(""),
	})}.Mapping()
	pool := func(limit, os, keys any) mapping.Raw {
		return mapping.Raw{"pool": []any{map[string]any{"limit": limit, "size": 0, "os": os, "keys": keys}}}
	}
	none := map[string]any{}
	expect(t, "the configuration", object.Generated(pool(0, "", none), pool(0, nil, none)), pool(nil, "", nil))
}
