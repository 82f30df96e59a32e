package fields_test

import (
	"slices"
	"testing"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared/wire"
)

func oneBlock(name string, values map[string]any) mapping.Values {
	return mapping.Values{name: []any{values}}
}

func TestCreateOnlyIsNoChangeAndIsReported(t *testing.T) {
	o := fields.Object{"cloud": fields.Block("", fields.Object{"region": fields.String("").CreateOnly()})}.Mapping()
	prior, moved := oneBlock("cloud", map[string]any{"region": "a"}), oneBlock("cloud", map[string]any{"region": "b"})
	if o.Changed("cloud", prior, moved) {
		t.Error("a change that Rancher ignores was planned")
	}
	if got := o.Ignored(prior, moved); !slices.Equal(got, []string{"cloud.region"}) {
		t.Errorf("Ignored = %v", got)
	}
	if got := o.Ignored(prior, prior); got != nil {
		t.Errorf("Ignored = %v with no change", got)
	}
}

func TestSharedBlockOfZerosSendsItsComputedFalse(t *testing.T) {
	o := fields.Object{"addons": fields.Block("", fields.Object{"a": fields.Bool("").Computed(), "b": fields.Bool("").Computed()}).Shared().Always()}.Mapping()
	stored := wire.Object{"addons": map[string]any{"a": true, "b": true}}
	if err := o.Write(stored, o.Read(stored, nil), oneBlock("addons", map[string]any{"a": false}), true); err != nil {
		t.Fatal(err)
	}
	if !wire.SameJSON(stored["addons"], map[string]any{"a": false, "b": true}) {
		t.Errorf("sent %v", stored)
	}
	if got := o.Read(wire.Object{"addons": map[string]any{}}, nil).Objects("addons"); len(got) != 1 {
		t.Errorf("an Always block of zeros read as %v", got)
	}
}

func TestZeroKeptByIgnoreChangesIsNotTheDefault(t *testing.T) {
	o := fields.Object{"quantity": fields.Int("").Default(1)}.Mapping()
	plan := mapping.Raw{"quantity": 0}
	config := mapping.Raw{"quantity": nil}
	if o.Changed("quantity", mapping.Values{"quantity": 0}, o.Planned(plan, config)) {
		t.Error("the default would be written over a kept zero")
	}
}

func TestDroppedSeesThroughAbsent(t *testing.T) {
	o := fields.Object{"count": fields.String("").Default("0").Absent("0").Since("2.13")}.Mapping()
	read := o.Read(wire.Object{}, nil)
	if len(o.Dropped(mapping.Values{"count": "2"}, read)) != 1 || len(o.Dropped(mapping.Values{"count": "0"}, read)) != 0 {
		t.Error("only a value other than the absent one is dropped")
	}
}
