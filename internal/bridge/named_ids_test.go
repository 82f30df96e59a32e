package bridge_test

import (
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-rancher2/test/kit/acctest"
)

func TestANameForAnIDGivesTheID(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	p := r.Provider()
	r.Put("cluster", "c-prod1", acctest.Values{"name": "prod"})
	r.Put("project", "c-prod1:p-shop1", acctest.Values{"name": "Shop", "clusterId": "c-prod1"})
	names := map[string]map[string]string{
		"cluster_id": {"prod": `"c-prod1"`, "Prod": `"c-prod1"`},
		"project_id": {
			"Shop": `"c-prod1:p-shop1"`, "shop": `"c-prod1:p-shop1"`, "c-prod1:shop": `"c-prod1:p-shop1"`,
			"prod:Shop": `"c-prod1:p-shop1"`, "prod:p-shop1": `"c-prod1:p-shop1"`, "prod:": `"c-prod1:"`,
		},
	}
	tried, actions := 0, map[string]*tfprotov6.Schema{}
	for name, action := range p.Schema.ActionSchemas {
		actions[name] = action.Schema
	}
	for _, kind := range []struct {
		schemas map[string]*tfprotov6.Schema
		try     func(string, acctest.Values) acctest.Diagnostics
	}{
		{p.Schema.ResourceSchemas, func(name string, config acctest.Values) acctest.Diagnostics { return p.Resource(name).Validate(config) }},
		{p.Schema.DataSourceSchemas, func(name string, config acctest.Values) acctest.Diagnostics {
			_, diags := p.TryData(name, config)
			return diags
		}},
		{p.Schema.EphemeralResourceSchemas, func(name string, config acctest.Values) acctest.Diagnostics {
			_, diags := p.TryOpen(name, config)
			return diags
		}},
		{actions, func(name string, config acctest.Values) acctest.Diagnostics {
			_, diags := p.TryInvoke(name, config)
			return diags
		}},
		{p.Schema.ListResourceSchemas, func(name string, config acctest.Values) acctest.Diagnostics {
			_, diags := p.TryList(name, config, 1)
			return diags
		}},
	} {
		for typeName, schema := range kind.schemas {
			for _, a := range slices.DeleteFunc(slices.Clone(schema.Block.Attributes), func(a *tfprotov6.SchemaAttribute) bool { return !a.Required && !a.Optional }) {
				for name, id := range names[a.Name] {
					tried++
					acctest.Contains(t, typeName+": "+kind.try(typeName, acctest.Values{a.Name: name}).Errors(), a.Name+` is "`+name+`"`, "The id for that name is "+id+".")
				}
				if names[a.Name] != nil && a.Required {
					acctest.Contains(t, typeName+": "+kind.try(typeName, acctest.Values{a.Name: ""}).Errors(), a.Name+" is empty, and must be a")
				}
			}
		}
	}
	acctest.Equal(t, "whether the types were found", tried > 100, true)
	_, diags := p.TryData("rancher2_namespace", acctest.Values{"name": "default", "project_id": ""})
	acctest.Contains(t, diags.Errors(), `"<cluster id>:"`)
}

func TestAnIDOfAnUnusualFormIsLookedUpOnce(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	r.Put("cluster", "edge", acctest.Values{"name": "Edge"})
	r.Put("cluster", "c-other", acctest.Values{"name": "edge"})
	project := r.Provider().Resource("rancher2_project")
	requests := r.During(func() {
		for _, id := range []string{"edge", "edge", "local", "c-m-abcdefgh"} {
			acctest.Equal(t, "the errors", project.Validate(acctest.Values{"name": "a", "cluster_id": id}).Errors(), "")
		}
	})
	acctest.Equal(t, "the requests", len(requests), 1)
}

func TestTheCLIGivesTheIDForAName(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	id := r.Provider().Create("rancher2_project", acctest.Values{"cluster_id": "local", "name": "Shop"}).ID()
	w := r.Workspace()
	for name, want := range map[string]string{"Shop": `name is "` + id + `"`, "No Such": "must be a project's id"} {
		w.Config("resource \"rancher2_namespace\" \"a\" {\n  name = \"a\"\n  project_id = \"" + name + "\"\n}")
		acctest.Contains(t, w.Run("validate"), "must be a project's id", "A plan will fail on this value")
		output, err := w.Try("plan")
		acctest.Equal(t, "whether the plan failed", err != nil, true)
		acctest.Contains(t, output, want)
	}
}
