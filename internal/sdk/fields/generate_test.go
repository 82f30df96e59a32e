package fields_test

import (
	"testing"

	"github.com/hashicorp/go-cty/cty"

	"terraform-provider-rancher2/internal/sdk/fields"
)

func TestGeneratedTellsUnsetFromZero(t *testing.T) {
	t.Parallel()
	object := fields.Object{"pool": fields.Blocks("", fields.Object{
		"limit": fields.Int("").Between(10, 63), "size": fields.Int("").Default(1), "os": fields.String("").Default("linux"), "keys": fields.Map(""),
	})}
	pool := func(limit, os, keys cty.Value) cty.Value {
		block := cty.ObjectVal(map[string]cty.Value{"limit": limit, "size": cty.Zero, "os": os, "keys": keys})
		return cty.ObjectVal(map[string]cty.Value{"pool": cty.ListVal([]cty.Value{block})})
	}
	none := cty.MapValEmpty(cty.String)
	got := object.Generated(pool(cty.Zero, cty.StringVal(""), none), pool(cty.Zero, cty.NullVal(cty.String), none))
	if want := pool(cty.NullVal(cty.Number), cty.StringVal(""), cty.NullVal(none.Type())); !got.RawEquals(want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}
