package resource_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
	"terraform-provider-rancher2/test/kit/acctest"
)

func note() resource.Definition {
	return resource.Definition{Name: "rancher2_note", Fields: fields.Object{
		"name":   fields.String("Name.").Required().ForceNew(),
		"folder": fields.String("Folder.").Default("inbox"),
		"body":   fields.YAML("Body."),
	}}
}

func TestADataSourceIsAViewOfItsResource(t *testing.T) {
	t.Parallel()
	secret := note()
	secret.Fields = secret.Fields.With(fields.Object{"key": fields.String("Key.").Sensitive()})
	types := resource.Area{
		Resources:   []resource.Definition{secret},
		DataSources: []resource.Lookup{{Of: secret, Required: []string{"name"}, Optional: []string{"folder"}, Omit: []string{"key"}}},
	}.In("notes")
	acctest.Equal(t, "the resource's fields", types.Resources[0].Fields.Names(),
		[]string{"body", "folder", "key", "key_wo", "key_wo_version", "name"})

	lookup := types.DataSources[0]
	acctest.Equal(t, "the data source's fields", lookup.Fields.Names(), []string{"body", "folder", "name"})
	acctest.Equal(t, "its filters", lookup.FindBy, []string{"name", "folder"})
	acctest.Equal(t, "whether body can be set", lookup.Fields["body"].Settable(), false)
	acctest.Equal(t, "whether name replaces anything", lookup.Fields["name"].ForceNew, false)
	acctest.Equal(t, "the default of folder", lookup.Fields["folder"].Default, "inbox")
}

func TestThePlanComparesValuesByMeaning(t *testing.T) {
	t.Parallel()
	server := resource.NewServer(&schema.Provider{}, resource.Area{Resources: []resource.Definition{note()}}.In("notes"))
	pack := func(id any, name string, folder any, body string) *tfprotov5.DynamicValue {
		packed, err := mapping.Pack(mapping.Raw{"id": id, "name": name, "folder": folder, "body": body})
		acctest.Must(t, err)
		return &tfprotov5.DynamicValue{MsgPack: packed}
	}
	plan := func(name, body string) (planned mapping.Raw, replaces bool) {
		resp, err := server.PlanResourceChange(t.Context(), &tfprotov5.PlanResourceChangeRequest{
			TypeName: "rancher2_note", PriorState: pack("n-1", "shop", "inbox", "a: 1"),
			Config: pack(nil, name, nil, body), ProposedNewState: pack("n-1", name, nil, body),
		})
		acctest.Must(t, err)
		planned, err = mapping.Unpack(resp.PlannedState.MsgPack)
		acctest.Must(t, err)
		return planned, len(resp.RequiresReplace) > 0
	}
	stored := mapping.Raw{"id": "n-1", "name": "shop", "folder": "inbox", "body": "a: 1"}
	planned, replaces := plan("shop\n", `{"a": 1}`)
	acctest.Equal(t, "the plan for other spellings", []any{planned, replaces}, []any{stored, false})

	stored["body"] = "a: 2"
	planned, replaces = plan("shop\n", "a: 2")
	acctest.Equal(t, "the plan for a new body", []any{planned, replaces}, []any{stored, false})

	_, replaces = plan("other", "a: 1")
	acctest.Equal(t, "whether a new name replaces the note", replaces, true)
}
