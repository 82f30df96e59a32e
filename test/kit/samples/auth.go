package samples

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func authentication() []Sample {
	samples := []Sample{{Type: "rancher2_oidc_client", Fixed: func(_ testing.TB, r *acctest.Rancher, _ *acctest.Provider) acctest.Values {
		r.Edit("feature/oidc-provider", func(feature map[string]any) { feature["value"] = true })
		return nil
	}}}
	filter := []any{"(cn=one)", "(cn=two)"}
	filters := map[string][]any{"user_search_filter": filter, "group_search_filter": filter, "user_login_filter": filter}
	for _, def := range Types().Resources {
		if !strings.HasPrefix(def.Name, "rancher2_auth_config_") {
			continue
		}
		// Rancher also rebuilds a directory's configuration whenever it is applied while on.
		_, directory := def.Fields["test_username"]
		samples = append(samples,
			Sample{Type: def.Name, Variant: "steady", Values: filters, Fixed: constant(acctest.Values{"enabled": !directory})},
			Sample{Type: def.Name, Variant: "switched", Values: filters, Rebuilt: "Rancher erases a provider that is turned off"},
		)
	}
	return samples
}
