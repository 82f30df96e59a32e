package auth_test

import (
	"encoding/base64"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

const clientType = "rancher2_oidc_client"

func clientConfig(uri string) values { return values{"redirect_uris": []string{uri}} }

func TestOIDCClientGetsItsSecret(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	r.Edit("feature/oidc-provider", func(o map[string]any) { o["value"] = true })
	config := clientConfig("https://app.example.test/callback")
	client := p.Create(clientType, config)
	held := values(r.Objects()["local/secret/cattle-oidc-client-secrets/"+client.State.String("client_id")])
	secret, err := base64.StdEncoding.DecodeString(held.StringMap("data")["client-secret-1"])
	acctest.Must(t, err)
	acctest.Contains(t, string(secret), "secret-")
	acctest.Equal(t, "the secret", client.State["client_secret"], string(secret))
	acctest.Equal(t, "the lifetime", client.State["token_expiration_seconds"], 3600)

	imported := p.Import(clientType, client.ID())
	imported.Converged(config)
	acctest.Equal(t, "the imported secret", imported.State["client_secret"], string(secret))

	for _, status := range []int{403, 404} {
		lift := r.Inject(standin.Fault{Match: acctest.On("GET", "cattle-oidc-client-secrets"), Status: status})
		client.Refresh()
		acctest.Equal(t, "the secret that cannot be read", client.State["client_secret"], string(secret))
		lift()
	}
}

func TestOIDCClientThatCannotWork(t *testing.T) {
	t.Parallel()
	config := clientConfig("https://app.example.test/callback")
	r, p := start(t)
	client := p.Resource(clientType)
	acctest.Contains(t, client.TryApply(config).Errors(), `the feature "oidc-provider" is off`)
	acctest.Equal(t, "the creates", acctest.Count(r.Requests(), acctest.On("POST", "")), 0)
	acctest.Contains(t, client.Validate(clientConfig("https://app.example.test/#done")).Errors(), "fragment")
	acctest.Contains(t, client.Validate(clientConfig("/callback")).Errors(), "redirect_uris")

	r, older := start(t, standin.Options{Version: "2.14"})
	r.Edit("feature/oidc-provider", func(o map[string]any) { o["value"] = true })
	acctest.Contains(t, older.Resource(clientType).TryApply(config).Errors(), "Rancher 2.15 or later")
}

func TestAHigherGenerationReplacesAClientsSecret(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	r.Edit("feature/oidc-provider", func(feature map[string]any) { feature["value"] = true })
	config := values{"redirect_uris": []string{"https://app.example.test/back"}}
	client := r.Provider().Create("rancher2_oidc_client", config)
	for _, step := range []struct {
		generation any
		rotates    bool
	}{{2, true}, {3, true}, {1, false}, {nil, false}} {
		before, next := client.State.String("client_secret"), acctest.With(config, "client_secret_generation", step.generation)
		acctest.Equal(t, "whether the plan shows a new secret", client.Plan(next).Planned["client_secret"] == acctest.Unknown, step.rotates)
		client.Apply(next)
		after := client.State.String("client_secret")
		client.Converged(next)
		acctest.Equal(t, "whether the secret is new", after != before, step.rotates)
		acctest.Equal(t, "the secret that Rancher has", client.State.String("client_secret"), after)
	}
}
