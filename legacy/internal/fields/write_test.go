package fields_test

import (
	"slices"
	"testing"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared/wire"
)

func pools(blocks ...mapping.Values) mapping.Values { return mapping.Values{"pools": blocks}.Clone() }

func written(t *testing.T, o mapping.Object, stored wire.Object, prior, planned mapping.Values, merges bool) wire.Object {
	t.Helper()
	stored = stored.Clone()
	if err := o.Write(stored, prior, planned, merges); err != nil {
		t.Fatal(err)
	}
	return stored
}

func TestHowAValueIsCleared(t *testing.T) {
	held := wire.Object{"a": "x"}
	for name, tc := range map[string]struct {
		field  fields.Field
		merges bool
		want   wire.Object
	}{
		"v1 leaves it out":         {fields.String(""), false, wire.Object{}},
		"v3 sends its zero":        {fields.String(""), true, wire.Object{"a": ""}},
		"or null":                  {fields.String("").ClearsToNull(), true, wire.Object{"a": nil}},
		"or the server's default":  {fields.String("").ServerDefault("d"), true, wire.Object{"a": "d"}},
		"or cannot":                {fields.String("").OmitEmpty(), true, held},
		"a computed one is kept":   {fields.String("").Computed(), false, held},
		"a local one is not there": {fields.String("").Local(), false, held},
	} {
		expect(t, name, written(t, mapping.Object{"a": tc.field.Spec}, held, mapping.Values(held), mapping.Values{}, tc.merges), tc.want)
	}
}

func TestOnlyChangesAndHiddenValuesAreWritten(t *testing.T) {
	o := fields.Object{"same": fields.String(""), "new_one": fields.Bool(""), "key": fields.String("").Hidden()}.Mapping()
	prior, planned := mapping.Values{"same": "a", "new_one": true, "key": "k"}, mapping.Values{"same": "a", "new_one": false, "key": "k"}
	expect(t, "the object", written(t, o, wire.Object{"same": "since changed", "newOne": true}, prior, planned, true),
		wire.Object{"same": "since changed", "newOne": false, "key": "k"})
}

func TestWhatTheSchemaLacksStaysWithItsBlock(t *testing.T) {
	inner := fields.Object{"name": fields.String("")}
	a, b, c := mapping.Values{"name": "a"}, mapping.Values{"name": "b"}, mapping.Values{"name": "c"}
	theirA, theirB := mapping.Values{"name": "a", "extra": 1}, mapping.Values{"name": "b", "extra": 2}
	for name, f := range map[string]fields.Field{"by key": fields.Blocks("", inner).MatchBy("name"), "by content": fields.Blocks("", inner)} {
		expect(t, name, written(t, mapping.Object{"pools": f.Spec}, wire.Object(pools(theirA, theirB)), pools(a, b), pools(c, b, a), false), pools(c, theirB, theirA))
	}
	named := fields.Object{"pools": fields.Blocks("", inner).MatchBy("name")}.Mapping()
	expect(t, "a pool gained since the plan", written(t, named, wire.Object(pools(theirA, theirB)), pools(a), pools(c), false), pools(c, theirB))
}

func TestKeyedBlocksKeepTheUsersOrder(t *testing.T) {
	o := fields.Object{"pools": fields.Blocks("", fields.Object{"name": fields.String(""), "size": fields.Int("")}).KeyedBy("name")}.Mapping()
	pool := func(name string, size int) mapping.Values { return mapping.Values{"name": name, "size": size} }
	stored := written(t, o, nil, nil, pools(pool("z", 1), pool("m.x", 2), pool("z", 3)), false)
	expect(t, "the last of two", stored, wire.Object{"pools": wire.Object{"z": wire.Object{"size": 3}, "m.x": wire.Object{"size": 2}}})
	stored.Set("pools.a.size", 4)
	expect(t, "the state", o.Read(stored, pools(pool("z", 1), pool("gone", 1))), pools(pool("z", 3), pool("a", 4), pool("m.x", 2)))
	expect(t, "another order", o.Changed("pools", pools(pool("a", 1), pool("b", 2)), pools(pool("b", 2), pool("a", 1))), false)
}

func TestFillNullsGivesDefaultsAndEmptyComputedCollections(t *testing.T) {
	o := fields.Object{
		"plain": fields.String(""), "tags": fields.Map("").Computed(),
		"pools": fields.Blocks("", fields.Object{"size": fields.Int("").Default(2)}),
	}.Mapping()
	state := pools(mapping.Values{}, mapping.Values{"size": 0})
	expect(t, "changed", o.FillNulls(mapping.Raw(state)), true)
	expect(t, "the state", state, mapping.Values{"tags": wire.Object{}, "pools": []any{wire.Object{"size": 2}, wire.Object{"size": 0}}})
	expect(t, "changed again", o.FillNulls(mapping.Raw(state)), false)
}

func TestSecretsAreFoundInBlocksAndMaps(t *testing.T) {
	o := fields.Object{"pools": fields.Blocks("", fields.Object{"name": fields.String(""), "key": fields.String("").Sensitive(), "data": fields.Map("").Sensitive()})}.Mapping()
	secrets := o.Secrets(pools(mapping.Values{"name": "shown", "key": "one", "data": wire.Object{"k": "two"}}))
	expect(t, "the secrets", slices.Sorted(slices.Values(secrets)), []string{"one", "two"})
}
