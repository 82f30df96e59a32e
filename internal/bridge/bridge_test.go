package bridge_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-rancher2/test/kit/acctest"
)

// The mux's constructor validates nothing: a mismatch arrives on these calls.
func TestMergedSchemaHasNoDiagnostics(t *testing.T) {
	t.Parallel()
	p, diags := acctest.Configure(t, nil, nil)
	schema, err := p.Server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	acctest.Must(t, err)
	metadata, err := p.Server.GetMetadata(t.Context(), &tfprotov6.GetMetadataRequest{})
	acctest.Must(t, err)
	if all := append(append(diags, schema.Diagnostics...), metadata.Diagnostics...); len(all) > 0 {
		t.Fatal(all.Errors(), all.Warnings())
	}
	acctest.Equal(t, "the number of resources in the metadata", len(metadata.Resources), len(schema.ResourceSchemas))
	for _, name := range []string{"rancher2_bootstrap", "rancher2_service_account_token"} {
		if schema.ResourceSchemas[name] == nil {
			t.Errorf("%s is not served", name)
		}
	}
}

// Bootstrap, in the SDK half, gives the bundle a credential. A framework
// resource then uses it, over the one connection, which only the very same bundle can.
func TestBothHalvesUseTheSameBundle(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	_, account := r.NewUser()
	token := r.NewToken(account, "local")
	connections := r.Connections()

	p := r.Provider(acctest.Values{"bootstrap": true})
	admin := p.Create("rancher2_bootstrap", acctest.Values{"initial_password": r.BootstrapPassword})
	requests := r.During(func() { p.Import("rancher2_service_account_token", token) })

	asAdmin := acctest.Count(requests, func(request acctest.Request) bool { return request.TokenID == admin.State.String("token_id") })
	acctest.Equal(t, "the framework's requests with bootstrap's token", asAdmin, 1)
	acctest.Equal(t, "the connections of both halves", r.Connections()-connections, 1)
}
