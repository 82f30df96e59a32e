package legacy_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/legacy"
	"terraform-provider-rancher2/legacy/internal/resource"
)

// The served provider leaves this check out, to start sooner.
func TestDeclarationsPassTheSDKsOwnCheck(t *testing.T) {
	t.Parallel()
	provider := &schema.Provider{}
	resource.NewServer(provider, legacy.Types())
	if err := provider.InternalValidate(); err != nil || len(provider.ResourcesMap) == 0 {
		t.Fatal(len(provider.ResourcesMap), err)
	}
}
