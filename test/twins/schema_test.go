package twins_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/test/kit/acctest"
)

func TestSchemasAgree(t *testing.T) {
	t.Parallel()
	sdk, _ := acctest.Configure(t, map[string]string{catalog.Switch: sdkTwin}, nil)
	framework, _ := acctest.Configure(t, nil, nil)
	eachPort(t, func(t *testing.T, def lifecycle.Type) {
		a, b := sdk.Schema.ResourceSchemas[def.Name], framework.Schema.ResourceSchemas[def.Name]
		acctest.Equal(t, "the schema version", b.Version, a.Version)
		compareBlocks(t, def.Name, a.Block, b.Block)
	})
	eachPortedLookup(t, func(t *testing.T, def lifecycle.Type) {
		compareBlocks(t, def.Name, sdk.Schema.DataSourceSchemas[def.Name].Block, framework.Schema.DataSourceSchemas[def.Name].Block)
	})
}

func compareBlocks(t *testing.T, path string, sdk, framework *tfprotov6.SchemaBlock) {
	t.Helper()
	// A block's bounds follow its description, since the framework has no other place for them.
	if !strings.HasPrefix(framework.Description, sdk.Description) || framework.Deprecated != sdk.Deprecated {
		t.Errorf("%s is described as %q, and its twin as %q", path, framework.Description, sdk.Description)
	}
	acctest.Equal(t, "the members of "+path, sortedKeys(members(framework)), sortedKeys(members(sdk)))
	for name, member := range members(sdk) {
		switch want := member.(type) {
		case *tfprotov6.SchemaAttribute:
			if got, ok := members(framework)[name].(*tfprotov6.SchemaAttribute); !ok || flags(path, got, want) != flags(path, want, want) {
				t.Errorf("%s.%s is %+v, and its twin's %+v", path, name, got, want)
			}
		case *tfprotov6.SchemaNestedBlock:
			if got, ok := members(framework)[name].(*tfprotov6.SchemaNestedBlock); !ok || got.Nesting != want.Nesting {
				t.Errorf("%s.%s is not the kind of block that its twin's is", path, name)
			} else {
				compareBlocks(t, path+"."+name, want.Block, got.Block)
			}
		}
	}
}

func members(block *tfprotov6.SchemaBlock) map[string]any {
	all := map[string]any{}
	for _, attribute := range block.Attributes {
		all[attribute.Name] = attribute
	}
	for _, nested := range block.BlockTypes {
		all[nested.TypeName] = nested
	}
	return all
}

// flags is all that must agree. An optional attribute may become computed, the
// SDK's `id` is optional only in name, and the library describes the timeouts.
func flags(path string, a, twin *tfprotov6.SchemaAttribute) string {
	description := a.Description
	if strings.HasSuffix(path, ".timeouts") {
		description = ""
	}
	return fmt.Sprint(a.Type, a.Required, a.Optional || a.Name == "id", a.Computed || twin.Optional && !twin.Computed,
		a.Sensitive, a.WriteOnly, a.Deprecated, description)
}
