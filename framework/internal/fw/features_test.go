package fw_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/float32default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/float64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int32default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/objectdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	cli "github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"terraform-provider-rancher2/framework/internal/fw"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
)

// chooses is a plan modifier that plans a value for an omitted string.
type chooses func(req planmodifier.StringRequest) types.String

func (chooses) Description(context.Context) string         { return "" }
func (chooses) MarkdownDescription(context.Context) string { return "" }

func (c chooses) PlanModifyString(_ context.Context, req planmodifier.StringRequest, resp *planmodifier.StringResponse) {
	if req.ConfigValue.IsNull() {
		resp.PlanValue = c(req)
	}
}

// widget has one of everything that the framework's documentation teaches.
type widget struct{ fw.Stored[widgetModel] }

type widgetModel struct {
	ID       types.String  `tfsdk:"id"`
	Region   types.String  `tfsdk:"region"`
	Tier     types.String  `tfsdk:"tier"`
	Revision types.String  `tfsdk:"revision"`
	Spec     fw.YAMLObject `tfsdk:"spec"`
	Replicas types.Int32   `tfsdk:"replicas"`
	Ratio    types.Float64 `tfsdk:"ratio"`
	Weight   types.Float32 `tfsdk:"weight"`
	Verbs    types.List    `tfsdk:"verbs"`
	Ports    types.List    `tfsdk:"ports"`
	Limits   types.Map     `tfsdk:"limits"`
	Zones    types.Set     `tfsdk:"zones"`
	Tags     types.Set     `tfsdk:"tags"`
	Probe    types.Object  `tfsdk:"probe"`
	Mounts   types.List    `tfsdk:"mounts"`
	Owner    *struct {
		UserID types.String `tfsdk:"user_id" wire:"user"`
	} `tfsdk:"owner"`
	Rule []struct {
		Name   types.String `tfsdk:"name"`
		Effect types.String `tfsdk:"effect"`
	} `tfsdk:"rule" wire:"rules,MatchBy=name"`
}

func (*widget) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	one := func(text string) []attr.Value { return []attr.Value{types.StringValue(text)} }
	probe := map[string]attr.Type{"path": types.StringType, "timeout_seconds": types.Int64Type}
	usualProbe := map[string]attr.Value{"path": types.StringValue("/healthz"), "timeout_seconds": types.Int64Null()}
	usualLimits := map[string]attr.Value{"pods": types.Int64Value(10)}
	gold := chooses(func(planmodifier.StringRequest) types.String { return types.StringValue("gold") })
	renewed := chooses(func(req planmodifier.StringRequest) types.String {
		if req.StateValue.ValueString() == "stale" {
			return types.StringUnknown()
		}
		return req.PlanValue
	})
	resp.Schema = schema.Schema{
		Attributes: fw.WithID(map[string]schema.Attribute{
			"region":   schema.StringAttribute{Optional: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
			"tier":     schema.StringAttribute{Optional: true, Computed: true, PlanModifiers: []planmodifier.String{gold}},
			"revision": schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{renewed}},
			"spec":     schema.StringAttribute{Optional: true, CustomType: fw.TypeOf[fw.YAMLObject]()},
			"replicas": schema.Int32Attribute{Optional: true, Computed: true, Default: int32default.StaticInt32(2)},
			"ratio":    schema.Float64Attribute{Optional: true, Computed: true, Default: float64default.StaticFloat64(0.1)},
			"weight":   schema.Float32Attribute{Optional: true, Computed: true, Default: float32default.StaticFloat32(0.3)},
			"verbs": schema.ListAttribute{
				Optional: true, Computed: true, ElementType: types.StringType,
				Default: listdefault.StaticValue(types.ListValueMust(types.StringType, one("get"))),
			},
			"ports": schema.ListAttribute{Optional: true, ElementType: types.Int64Type},
			"limits": schema.MapAttribute{
				Optional: true, Computed: true, ElementType: types.Int64Type,
				Default: mapdefault.StaticValue(types.MapValueMust(types.Int64Type, usualLimits)),
			},
			"zones": schema.SetAttribute{
				Optional: true, Computed: true, ElementType: types.StringType,
				Default: setdefault.StaticValue(types.SetValueMust(types.StringType, one("a"))),
			},
			"tags": fw.Set("Tags."),
			"probe": schema.ObjectAttribute{
				Optional: true, Computed: true, AttributeTypes: probe,
				Default: objectdefault.StaticValue(types.ObjectValueMust(probe, usualProbe)),
			},
			"mounts": schema.ListAttribute{
				Optional: true, ElementType: types.ObjectType{AttrTypes: map[string]attr.Type{"read_only": types.BoolType}},
			},
		}),
		Blocks: map[string]schema.Block{
			"owner": schema.SingleNestedBlock{Attributes: map[string]schema.Attribute{"user_id": fw.Optional("Owner.")}},
			"rule": schema.SetNestedBlock{NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
				"name":   fw.Required("Name."),
				"effect": schema.StringAttribute{Optional: true, Computed: true, Default: stringdefault.StaticString("allow")},
			}}},
		},
	}
}

// widgetStore counts its writes in `revision`, and returns sets in an order of its own.
type widgetStore struct {
	oneObject
	writes int
}

func (s *widgetStore) written() (wire.Object, error) {
	s.writes++
	s.object["revision"] = fmt.Sprint(s.writes)
	return s.Get(context.Background(), "")
}

func (s *widgetStore) Create(_ context.Context, body wire.Object) (wire.Object, error) {
	s.object = body.Clone()
	return s.written()
}

func (s *widgetStore) Update(_ context.Context, _ string, change func(wire.Object) error) (wire.Object, error) {
	if err := change(s.object); err != nil {
		return nil, err
	}
	return s.written()
}

func (s *widgetStore) Get(context.Context, string) (wire.Object, error) {
	object := s.object.Clone()
	for _, name := range []string{"zones", "tags", "rules"} {
		slices.Reverse(wire.AsList(object[name]))
	}
	return object, nil
}

func (*widgetStore) Delete(context.Context, string) error { return nil }

type widgetProvider struct{ store *widgetStore }

func (widgetProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "rancher2"
}
func (widgetProvider) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}
func (widgetProvider) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}
func (widgetProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p widgetProvider) Resources(context.Context) []func() resource.Resource {
	behaviour := lifecycle.Behaviour{Store: func(*lifecycle.Call) shared.Store { return p.store }}
	return []func() resource.Resource{fw.Cached(func() resource.Resource {
		return &widget{fw.Stored[widgetModel]{Type: "rancher2_widget", Behaviour: behaviour}}
	})}
}

// Terraform itself is the judge: it refuses an invalid plan or result, and each step must end in an empty plan.
func TestWhatTheFrameworkTeachesWorks(t *testing.T) {
	t.Parallel()
	store := &widgetStore{}
	// Rancher.Test leaves a step alone that has a provider in protocol 5.
	serve := providerserver.NewProtocol5WithError(widgetProvider{store})
	var steps []cli.TestStep
	step := func(action plancheck.ResourceActionType, arguments string, want wire.Object) {
		steps = append(steps, cli.TestStep{
			ProtoV5ProviderFactories: map[string]func() (tfprotov5.ProviderServer, error){"rancher2": serve},
			Config:                   fmt.Sprintf("resource \"rancher2_widget\" \"w\" {\n%s\n}\n", arguments),
			ConfigPlanChecks: cli.ConfigPlanChecks{
				PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction("rancher2_widget.w", action)},
			},
			Check: func(state *terraform.State) error {
				got := store.object.Clone()
				revision := state.RootModule().Resources["rancher2_widget.w"].Primary.Attributes["revision"]
				acctest.Equal(t, "the revision in the state", revision, got["revision"])
				delete(got, "revision")
				acctest.Equal(t, "the object of "+arguments, got, want)
				return nil
			},
		})
	}
	defaults := wire.Object{
		"tier": "gold", "replicas": 2, "ratio": 0.1, "weight": 0.3, "verbs": []any{"get"}, "zones": []any{"a"},
		"limits": wire.Object{"pods": 10}, "probe": wire.Object{"path": "/healthz"},
	}
	const everything = `
  tier     = "tin"
  spec     = %q
  replicas = 5
  ratio    = 0.7
  weight   = 1.1
  verbs    = []
  ports    = [443, 80]
  limits   = { cpu = 4 }
  zones    = ["c", "b"]
  tags     = ["y\n", "x"]
  probe    = { path = null, timeout_seconds = 3 }
  mounts   = [{ read_only = true }]
  owner { user_id = "u-1" }
  rule { name = "b" }
  rule {
    name   = "a"
    effect = "deny"
  }`
	set := wire.Object{
		"tier": "tin", "spec": wire.Object{"a": 1}, "replicas": 5, "ratio": 0.7, "weight": 1.1, "verbs": []any{},
		"ports": []any{443, 80}, "limits": wire.Object{"cpu": 4}, "zones": []any{"b", "c"}, "tags": []any{"x", "y"},
		"probe": wire.Object{"timeoutSeconds": 3}, "mounts": []any{wire.Object{"readOnly": true}},
		"owner": wire.Object{"user": "u-1"},
		"rules": []any{wire.Object{"name": "b", "effect": "allow"}, wire.Object{"name": "a", "effect": "deny"}},
	}
	step(plancheck.ResourceActionCreate, "", defaults)
	step(plancheck.ResourceActionUpdate, fmt.Sprintf(everything, "a: 1"), set)
	// The framework makes `revision` unknown for another spelling. That is still no change.
	step(plancheck.ResourceActionNoop, fmt.Sprintf(everything, `{"a": 1}`), set)
	step(plancheck.ResourceActionUpdate, "", defaults)
	step(plancheck.ResourceActionReplace, `region = "eu"`, acctest.With(defaults, "region", "eu"))
	// A modifier that asks for an unknown value gets an update, although nothing else has changed.
	step(plancheck.ResourceActionUpdate, `region = "eu"`, acctest.With(defaults, "region", "eu"))
	steps[len(steps)-1].PreConfig = func() { store.object["revision"] = "stale" }
	acctest.StandIn(t).Test(steps...)
}

type anyModel struct {
	ID types.String `tfsdk:"id"`
	X  types.List   `tfsdk:"x"`
}

type keyedModel struct {
	ID types.String `tfsdk:"id"`
	X  types.List   `tfsdk:"x" wire:",MatchBy=name"`
}

func TestWhatDoesNotWorkIsRefusedByName(t *testing.T) {
	t.Parallel()
	object := types.ObjectType{AttrTypes: map[string]attr.Type{"name": types.StringType}}
	for want, a := range map[string]schema.Attribute{
		"x: a nested attribute":                                       schema.SingleNestedAttribute{Optional: true},
		"x: a Number of any precision":                                schema.NumberAttribute{Optional: true},
		"x: the type basetypes.DynamicType":                           schema.DynamicAttribute{Optional: true},
		"x: its elements: the type types.List":                        schema.ListAttribute{Optional: true, ElementType: types.ListType{ElemType: types.StringType}},
		"x: its elements: the type types.Object":                      schema.MapAttribute{Optional: true, ElementType: object},
		"x: a list or a set of objects that is Optional and Computed": schema.ListAttribute{Optional: true, Computed: true, ElementType: object},
		"x: a set of objects needs a key":                             schema.SetAttribute{Optional: true, ElementType: object},
		"x: its default is unknown": schema.ListAttribute{
			Optional: true, Computed: true, ElementType: types.StringType,
			Default: listdefault.StaticValue(types.ListUnknown(types.StringType)),
		},
	} {
		own := schema.Schema{Attributes: fw.WithID(map[string]schema.Attribute{"x": a})}
		_, diags := (&fw.Stored[anyModel]{Type: "rancher2_y"}).Describe(t.Context(), own)
		acctest.Contains(t, fmt.Sprint(diags), want, "Invalid declaration of rancher2_y")
	}
	for want, inside := range map[string]map[string]schema.Attribute{
		`x: the key "name" is no attribute`: {"title": fw.Required("")},
		"x: uid is computed":                {"name": fw.Required(""), "uid": schema.StringAttribute{Computed: true}},
	} {
		own := schema.Schema{
			Attributes: fw.WithID(map[string]schema.Attribute{}),
			Blocks:     map[string]schema.Block{"x": schema.SetNestedBlock{NestedObject: schema.NestedBlockObject{Attributes: inside}}},
		}
		_, diags := (&fw.Stored[keyedModel]{}).Describe(t.Context(), own)
		acctest.Contains(t, fmt.Sprint(diags), want)
	}
}
