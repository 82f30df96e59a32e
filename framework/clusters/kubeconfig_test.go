package clusters_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/workloads"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

const kubeconfigType = "rancher2_kubeconfig"

func TestKubeconfigWorksUntilItIsClosed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		providerScope string
		endpoint      bool
	}{"plain": {}, "a scoped provider": {providerScope: "local"}, "an authorized endpoint": {endpoint: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := acctest.StandIn(t)
			r.Edit("cluster/local", func(cluster map[string]any) {
				cluster["localClusterAuthEndpoint"] = map[string]any{"enabled": c.endpoint}
			})
			id, account := r.NewUser("admin")
			p := r.WithEnv("RANCHER_TOKEN_KEY", r.NewToken(account, c.providerScope)).Provider()
			before := r.Tokens(id)

			opened := p.Open(kubeconfigType, acctest.Values{"cluster_id": "local"})
			got := opened.Result
			acctest.Equal(t, "the host", got["host"], r.URL+"/k8s/clusters/local")
			acctest.Equal(t, "the authority", got["cluster_ca_certificate"], strings.TrimSpace(r.CACerts))
			acctest.Contains(t, got.String("kube_config"), "current-context", got.String("token"))
			_, err := workloads.ConfigMaps(r.Admin().As(got.String("token"), "the test"), "local").List(t.Context(), nil)
			acctest.Must(t, err)
			token := acctest.Values(r.Objects()["token/"+identity.TokenID(got.String("token"))])
			acctest.Equal(t, "the scope", token["clusterId"], "local")
			acctest.Equal(t, "the lifetime", token.Int("ttl"), (72 * time.Hour).Milliseconds())
			acctest.Equal(t, "the number of tokens", len(r.Tokens(id)), len(before)+1)

			acctest.Equal(t, "the warnings", opened.Close().Warnings(), "")
			acctest.Equal(t, "the user's tokens", r.Tokens(id), before)
		})
	}
}

func TestKubeconfigFailuresNameTheCause(t *testing.T) {
	t.Parallel()
	// On a virtual clock, where retrying for the whole timeout costs nothing.
	synctest.Test(t, kubeconfigFailuresNameTheCause)
}

func kubeconfigFailuresNameTheCause(t *testing.T) {
	r := acctest.StandIn(t, standin.Options{InMemory: true})
	p := r.Provider()
	local := acctest.Values{"cluster_id": "local"}
	_, diags := p.TryOpen(kubeconfigType, acctest.Values{"cluster_id": "c-nope1"})
	acctest.Contains(t, diags.Errors(), `no cluster "c-nope1"`)

	opened := p.Open(kubeconfigType, acctest.With(local, "kube_config_ttl", 600))
	acctest.Equal(t, "the lifetime", r.Objects()["token/"+identity.TokenID(opened.Result.String("token"))]["ttl"], 600000)
	r.Inject(standin.Fault{Match: acctest.On("DELETE", "/tokens"), Status: 503})
	acctest.Contains(t, opened.TryClose().Errors(), identity.TokenID(opened.Result.String("token")), "lasts until it expires")

	r.Edit("setting/kubeconfig-generate-token", func(setting map[string]any) { setting["value"] = "false" })
	_, diags = p.TryOpen(kubeconfigType, local)
	acctest.Contains(t, diags.Errors(), "kubeconfig-generate-token")
}
