package auth_test

import (
	"fmt"
	"testing"

	"terraform-provider-rancher2/shared/auth"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestOnlyOneProviderIsOnAtATime(t *testing.T) {
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
		c := r.Admin()
		github, oidc := auth.Config(c, "github", "githubConfig"), auth.Config(c, "genericoidc", "genericOIDCConfig")
		_, err := github.Create(t.Context(), wire.Object{
			"enabled": true, "accessMode": "unrestricted", "clientId": "id", "clientSecret": "github-secret", "hostname": "github.com",
		})
		acctest.Must(t, err)
		settings := wire.Object{
			"enabled": true, "accessMode": "unrestricted", "clientId": "id", "clientSecret": "oidc-secret",
			"issuer": "https://issuer.example.test", "rancherUrl": "https://rancher.example.test/verify-auth",
		}
		_, err = oidc.Create(t.Context(), settings)
		acctest.Contains(t, fmt.Sprint(err), `"github" is enabled`)

		acctest.Must(t, github.Delete(t.Context(), "github"))
		config, err := oidc.Create(t.Context(), settings)
		acctest.Equal(t, "whether the second is on", []any{config["enabled"], err}, []any{true, nil})
		erased, err := github.Get(t.Context(), "github")
		acctest.Equal(t, "what is left of the first", []any{erased.Bool("enabled"), erased.String("clientId"), err}, []any{false, "", nil})
	})
}

// The token for Microsoft Graph is Rancher's own, and no setting names it.
func TestDestroyingAzureADDeletesRanchersAccessToken(t *testing.T) {
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
		const secrets = "local/secret/cattle-global-data/"
		for _, name := range []string{"azuread-access-token", "unrelated"} {
			r.PutAt(secrets+name, wire.Object{"metadata": map[string]any{}, "_type": "Opaque", "data": map[string]any{}})
		}
		acctest.Must(t, auth.Config(r.Admin(), "azuread", "azureADConfig").Delete(t.Context(), "azuread"))
		left := r.Objects()
		acctest.Equal(t, "which secrets are left", []bool{left[secrets+"azuread-access-token"] != nil, left[secrets+"unrelated"] != nil}, []bool{false, true})
	})
}
