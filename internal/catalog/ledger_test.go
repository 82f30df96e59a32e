package catalog_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-rancher2/framework"
	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/legacy"
	"terraform-provider-rancher2/test/kit/acctest"
)

func TestLedgerMatchesTheHalves(t *testing.T) {
	t.Parallel()
	var inSDK, inFramework []string
	for _, def := range legacy.Types().Resources {
		inSDK = append(inSDK, def.Name)
	}
	for _, lookup := range legacy.Types().DataSources {
		inSDK = append(inSDK, "data."+lookup.Name)
	}
	half := providerserver.NewProtocol6(framework.New(framework.Options{Getenv: func(string) string { return "" }}))()
	metadata, err := half.GetMetadata(t.Context(), &tfprotov6.GetMetadataRequest{})
	acctest.Must(t, err)
	for _, served := range metadata.Resources {
		inFramework = append(inFramework, served.TypeName)
	}
	for _, served := range metadata.DataSources {
		inFramework = append(inFramework, "data."+served.TypeName)
	}
	for _, name := range slices.Concat(inSDK, inFramework, catalog.Types(catalog.SDK), catalog.Types(catalog.Ported), catalog.Types(catalog.Retired)) {
		switch sdk, modern, listed := slices.Contains(inSDK, name), slices.Contains(inFramework, name), catalog.Of(name); {
		case sdk && listed == catalog.Framework:
			t.Errorf("%s is a new SDKv2 type: write it in framework/", name)
		case sdk != (listed == catalog.SDK || listed == catalog.Ported) || modern != (listed != catalog.SDK):
			t.Errorf("the ledger is wrong about %s: in the SDK half %t, in the framework half %t", name, sdk, modern)
		}
	}
}

// Adding a line to the ledger is no way round it: the SDK half has only what the incumbent has.
func TestLedgerIsClosed(t *testing.T) {
	t.Parallel()
	var contract strings.Builder
	for _, name := range []string{"v13.1.4.jsonl", "newer.jsonl"} {
		text, err := os.ReadFile(filepath.Join("..", "..", "testdata", "contract", name))
		acctest.Must(t, err)
		contract.Write(text)
	}
	for _, name := range append(catalog.Types(catalog.SDK), catalog.Types(catalog.Ported)...) {
		if !strings.Contains(contract.String(), `"`+name+`"`) {
			t.Errorf("%s is a new SDKv2 type: write it in framework/", name)
		}
	}
}

func TestSwitchAsPeopleTypeIt(t *testing.T) {
	t.Parallel()
	two := []string{"data.rancher2_user", "rancher2_token", "rancher2_user"}
	for value, want := range map[string][]string{
		"": nil, " , ": nil, "rancher2_user,rancher2_token": two, " Rancher2_User, rancher2_token,\r\n": two,
		"rancher2_user rancher2_token rancher2_user": two, "ALL\n": catalog.Types(catalog.Ported), "all,rancher2_user": catalog.Types(catalog.Ported),
		"data.rancher2_user": two[:1],
		// It is served by the SDK already.
		"rancher2_cluster": nil,
	} {
		got, err := catalog.Twins(func(string) string { return value })
		acctest.Must(t, err)
		acctest.Equal(t, "the twins for "+value, got, want)
	}
}
