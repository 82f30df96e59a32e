package fw_test

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
)

// oneObject is a v1 store of one object.
type oneObject struct {
	shared.Store
	object wire.Object
}

func (*oneObject) Merges() bool          { return false }
func (*oneObject) ID(wire.Object) string { return "the-id" }

func (s *oneObject) Create(_ context.Context, body wire.Object) (wire.Object, error) {
	s.object = body.Clone()
	s.object.Set("metadata.labels.theirs", "x")
	return s.object.Clone(), nil
}

func (s *oneObject) Get(context.Context, string) (wire.Object, error) { return s.object.Clone(), nil }

func (s *oneObject) Update(_ context.Context, _ string, change func(wire.Object) error) (wire.Object, error) {
	err := change(s.object)
	return s.object.Clone(), err
}

type thingModel struct {
	fw.KubernetesMetadata
	Name     types.String  `tfsdk:"name" wire:"metadata.name"`
	Values   fw.YAMLObject `tfsdk:"values" wire:"spec.values"`
	Mode     types.String  `tfsdk:"mode"`
	MaxSize  types.Int64   `tfsdk:"max_size"`
	Shouted  types.String  `tfsdk:"shouted" wire:",Local"`
	Backends []struct {
		Host types.String `tfsdk:"host"`
		Note types.String `tfsdk:"note"`
	} `tfsdk:"backends" wire:",MatchBy=host"`
}

func (m thingModel) Expand(_ context.Context, object wire.Object) (diags diag.Diagnostics) {
	if object["kind"] = "Thing"; m.Name.ValueString() == "refused" {
		diags.AddError("Bad name", "Choose another")
	}
	return diags
}

func (m *thingModel) Flatten(context.Context, wire.Object) diag.Diagnostics {
	m.Shouted = types.StringValue(strings.ToUpper(m.Name.ValueString()))
	return nil
}

func thingSchema() schema.Schema {
	return schema.Schema{
		Attributes: fw.WithMetadata(map[string]schema.Attribute{
			"name":     schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{fw.ForceNew()}},
			"values":   schema.StringAttribute{Optional: true, CustomType: fw.TypeOf[fw.YAMLObject]()},
			"mode":     schema.StringAttribute{Optional: true, Validators: []validator.String{fw.OneOf("Fast", "Safe")}},
			"max_size": schema.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(3)},
			"shouted":  schema.StringAttribute{Computed: true},
		}),
		Blocks: map[string]schema.Block{"backends": schema.ListNestedBlock{NestedObject: schema.NestedBlockObject{
			Attributes: map[string]schema.Attribute{"host": schema.StringAttribute{Required: true}, "note": schema.StringAttribute{Optional: true}},
		}}},
	}
}

// thing takes a Stored resource through the framework's calls.
type thing struct {
	fw.Stored[thingModel]
	t     *testing.T
	store *oneObject
	state mapping.Raw
}

func newThing(t *testing.T) *thing {
	s := &oneObject{}
	return &thing{t: t, store: s, Stored: fw.Stored[thingModel]{
		Type: "rancher2_thing", Behaviour: lifecycle.Behaviour{Store: func(*lifecycle.Call) shared.Store { return s }},
	}}
}

func (th *thing) packed(raw mapping.Raw) tfsdk.State {
	own := thingSchema()
	if raw != nil {
		whole := mapping.Raw{"backends": []any{}}
		for name := range own.Attributes {
			whole[name] = nil
		}
		maps.Copy(whole, raw)
		raw = whole
	}
	packed, err := mapping.Pack(raw)
	acctest.Must(th.t, err)
	value, err := tfprotov6.DynamicValue{MsgPack: packed}.Unmarshal(own.Type().TerraformType(th.t.Context()))
	acctest.Must(th.t, err)
	return tfsdk.State{Schema: own, Raw: value}
}

func (th *thing) unpacked(value tftypes.Value) mapping.Raw {
	packed, err := tfprotov6.NewDynamicValue(value.Type(), value)
	acctest.Must(th.t, err)
	raw, err := mapping.Unpack(packed.MsgPack)
	acctest.Must(th.t, err)
	return raw
}

func (th *thing) plan(config mapping.Raw) (planned mapping.Raw, replaces bool) {
	var resp resource.ModifyPlanResponse
	th.ModifyPlan(th.t.Context(), resource.ModifyPlanRequest{State: th.packed(th.state), Config: tfsdk.Config(th.packed(config)), Plan: tfsdk.Plan(th.packed(config))}, &resp)
	acctest.Equal(th.t, "the diagnostics of the plan", len(resp.Diagnostics), 0)
	return th.unpacked(resp.Plan.Raw), len(resp.RequiresReplace) > 0
}

func (th *thing) apply(config mapping.Raw) diag.Diagnostics {
	planned, _ := th.plan(config)
	ctx, said, plan := th.t.Context(), tfsdk.Config(th.packed(config)), tfsdk.Plan(th.packed(planned))
	created, updated := resource.CreateResponse{State: th.packed(nil)}, resource.UpdateResponse{State: th.packed(th.state)}
	if th.state == nil {
		th.Create(ctx, resource.CreateRequest{Config: said, Plan: plan}, &created)
		th.state = th.unpacked(created.State.Raw)
		return created.Diagnostics
	}
	th.Update(ctx, resource.UpdateRequest{Config: said, Plan: plan, State: th.packed(th.state)}, &updated)
	th.state = th.unpacked(updated.State.Raw)
	return updated.Diagnostics
}

func (th *thing) converged(config mapping.Raw) {
	th.t.Helper()
	resp := resource.ReadResponse{State: th.packed(th.state)}
	th.Read(th.t.Context(), resource.ReadRequest{State: resp.State}, &resp)
	th.state = th.unpacked(resp.State.Raw)
	planned, _ := th.plan(config)
	acctest.Equal(th.t, "what the plan changes", acctest.Differences(th.state, planned, false), nil)
}

func TestASchemaAndAModelAreAWholeResource(t *testing.T) {
	t.Parallel()
	th := newThing(t)
	config := mapping.Raw{
		"name": "shop\n", "values": "a: 1 # mine", "mode": "fast", "labels": mapping.Raw{"team": "a"},
		"backends": []any{mapping.Raw{"host": "a.test", "note": nil}},
	}
	acctest.Equal(t, "the diagnostics", len(th.apply(config)), 0)
	acctest.Equal(t, "the object", th.store.object, wire.Object{
		"kind": "Thing", "metadata": wire.Object{"name": "shop", "labels": wire.Object{"team": "a", "theirs": "x"}},
		"spec": wire.Object{"values": wire.Object{"a": 1}}, "mode": "Fast", "maxSize": 3, "backends": []any{wire.Object{"host": "a.test"}},
	})
	th.converged(config)
	acctest.Equal(t, "the results", []any{th.state["id"], th.state["shouted"], th.state["labels"]}, []any{"the-id", "SHOP", config["labels"]})
	th.converged(mapping.Raw(acctest.With(acctest.Values(config), "name", "shop", "values", `{"a": 1}`, "mode", "FAST")))

	th.apply(mapping.Raw{"name": "shop"})
	acctest.Equal(t, "the emptied object", th.store.object, wire.Object{
		"kind": "Thing", "metadata": wire.Object{"name": "shop", "labels": wire.Object{"theirs": "x"}}, "spec": wire.Object{}, "maxSize": 3,
	})
	th.converged(mapping.Raw{"name": "shop"})
	_, replaces := th.plan(mapping.Raw{"name": "other"})
	acctest.Equal(t, "whether a new name replaces it", replaces, true)
}

// Terraform would refuse a plan that keeps null for a configured value.
func TestAnEmptyValueOverNullIsPlannedAsConfigured(t *testing.T) {
	t.Parallel()
	th := newThing(t)
	th.apply(mapping.Raw{"name": "shop"})
	planned, _ := th.plan(mapping.Raw{"name": "shop", "mode": ""})
	acctest.Equal(t, "the mode", planned["mode"], "")
}

func TestMappingReturnsDiagnostics(t *testing.T) {
	t.Parallel()
	for want, config := range map[string]mapping.Raw{"Bad name: Choose another": {"name": "refused"}, "values: ": {"name": "shop", "values": "a: ["}} {
		th := newThing(t)
		acctest.Contains(t, fmt.Sprint(th.apply(config)), "Cannot create rancher2_thing", want)
		acctest.Equal(t, "whether anything was made", th.state != nil || th.store.object != nil, false)
	}
}

func TestAWrongModelIsAnError(t *testing.T) {
	t.Parallel()
	one := schema.Schema{Attributes: fw.WithID(map[string]schema.Attribute{"size": schema.Int64Attribute{Optional: true}})}
	type bare struct {
		ID types.String `tfsdk:"id"`
	}
	type misspelt struct {
		bare
		Size types.Int64 `tfsdk:"size" wire:",omitemty"`
	}
	_, diags := (&fw.Stored[misspelt]{}).Describe(t.Context(), one)
	acctest.Contains(t, fmt.Sprint(diags), `size: a wire tag has no option "omitemty"`)
	_, diags = (&fw.Stored[bare]{}).Describe(t.Context(), one)
	acctest.Contains(t, fmt.Sprint(diags), "lacks size")
}

func TestCustomTypesCompareByMeaning(t *testing.T) {
	t.Parallel()
	const pem = "-----BEGIN X-----\nYQ==\n-----END X-----\n"
	for _, c := range []struct {
		of                basetypes.StringTypable
		text, same, other string
	}{
		{fw.TypeOf[fw.Trimmed](), "a\nb", " a\nb\r\n", "a b"},
		{fw.TypeOf[fw.CaseBlind](), "Retain", "retain\n", "Delete"},
		{fw.TypeOf[fw.YAML](), "a: 1\nb: 2", `{"b": 2, "a": 1}`, "a: 1"},
		{fw.TypeOf[fw.PEM](), pem, strings.ReplaceAll(pem, "\n", "\r\n  "), strings.Replace(pem, "YQ", "Yg", 1)},
	} {
		value := func(text string) basetypes.StringValuableWithSemanticEquals {
			made, _ := c.of.ValueFromString(t.Context(), types.StringValue(text))
			return made.(basetypes.StringValuableWithSemanticEquals) //nolint:forcetypeassert // A panic fails the test.
		}
		for text, want := range map[string]bool{c.same: true, c.other: false} {
			got, _ := value(c.text).StringSemanticEquals(t.Context(), value(text))
			acctest.Equal(t, fmt.Sprintf("as %s, whether %q is %q", c.of, c.text, text), got, want)
		}
	}
}
