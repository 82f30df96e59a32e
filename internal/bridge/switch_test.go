package bridge_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-rancher2/internal/bridge"
	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/test/kit/acctest"
)

// Only the SDK has an `id` that is optional.
func servedBySDK(p *acctest.Provider, typeName string) bool {
	for _, attribute := range p.Schema.ResourceSchemas[typeName].Block.Attributes {
		if attribute.Name == "id" {
			return attribute.Optional
		}
	}
	return false
}

// A type that both halves serve, or a provider schema that they disagree on, shows as a diagnostic of these calls.
func TestExactlyOneHalfServesEachTypeInEveryPosition(t *testing.T) {
	t.Parallel()
	ported := catalog.Types(catalog.Ported)
	for _, position := range append([]string{"", "all"}, ported...) {
		env := map[string]string{catalog.Switch: position}
		p, diags := acctest.Configure(t, env, nil)
		metadata, err := p.Server.GetMetadata(t.Context(), &tfprotov6.GetMetadataRequest{})
		acctest.Must(t, err)
		acctest.Equal(t, "the errors", append(append(diags, p.Schema.Diagnostics...), metadata.Diagnostics...).Errors(), "")
		for _, name := range ported {
			if strings.HasPrefix(name, catalog.Data) {
				switched := position == "all" || position == name || catalog.Data+position == name
				acctest.Equal(t, position+": whether the warning names "+name, strings.Contains(diags.Warnings(), name), switched)
				continue
			}
			switched := position == "all" || position == name
			acctest.Equal(t, position+": whether the SDK serves "+name, servedBySDK(p, name), switched)
			acctest.Equal(t, position+": whether the warning names "+name, strings.Contains(diags.Warnings(), " "+name), switched)
		}

		old, err := bridge.NewProtocol5(t.Context(), bridge.Options{Getenv: func(name string) string { return env[name] }})
		acctest.Must(t, err)
		schema, err := old.GetProviderSchema(t.Context(), &tfprotov5.GetProviderSchemaRequest{})
		acctest.Must(t, err)
		acctest.Equal(t, "the diagnostics of protocol 5", len(schema.Diagnostics), 0)
		acctest.Equal(t, "the resources of protocol 5", len(schema.ResourceSchemas), len(p.Schema.ResourceSchemas))
	}
}

func TestSwitchQuotesAnUnknownName(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"rancher2_usr", "user", "rancher2_service_account_token"} {
		_, diags := acctest.Configure(t, map[string]string{catalog.Switch: "rancher2_token," + name}, nil)
		acctest.Contains(t, diags.Errors(), catalog.Switch+` names "`+name+`"`, "rancher2_user")
	}
}

// It has work to do only once a twin has been retired, as in the scratch copy of `make ports`.
func TestSwitchOnlyWarnsOfARetiredTwin(t *testing.T) {
	t.Parallel()
	for _, name := range append(catalog.Types(catalog.Retired), "rancher2_cluster") {
		_, diags := acctest.Configure(t, map[string]string{catalog.Switch: name}, nil)
		acctest.Equal(t, "the errors", diags.Errors(), "")
		acctest.Equal(t, "whether "+name+" earns a warning", strings.Contains(diags.Warnings(), "no effect any more"), catalog.Of(name) == catalog.Retired)
	}
}
