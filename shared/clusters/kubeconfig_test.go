package clusters_test

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestAKubeconfigNamesItsClusterAndToken(t *testing.T) {
	t.Parallel()
	const file = `
clusters:
  - {name: direct, cluster: {server: "https://node.example.test:6443"}}
  - {name: shop, cluster: {server: "https://rancher.example.test/k8s/clusters/c-abcde"}}
users:
  - {name: shop, user: {token: "token-abcde:secret"}}
`
	for text, want := range map[string][]string{
		file:                                   {"c-abcde", "token-abcde:secret"},
		strings.ReplaceAll(file, "\n", "\r\n"): {"c-abcde", "token-abcde:secret"},
		"not: [yaml":                           {"", ""},
		"":                                     {"", ""},
	} {
		parsed := clusters.ParseKubeconfig(text)
		acctest.Equal(t, "the cluster and the token", []string{parsed.ClusterID(), parsed.Token()}, want)
	}
}

func TestRevokingManyKubeconfigsListsTheTokensOnce(t *testing.T) {
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
		mint := func(succeeds string) string {
			file, err := clusters.Clusters(r.Admin()).MintKubeconfig(t.Context(), "local", clusters.KubeconfigTerms{TTL: 3600, Succeeds: succeeds})
			acctest.Must(t, err)
			return file
		}
		var stored, rivals []string
		for i := range 20 {
			stored = append(stored, mint(""))
			rivals = append(rivals, mint(stored[i]))
		}
		store := clusters.Clusters(r.Admin())
		requests := r.During(func() {
			acctest.TenAtATime(len(stored), func(i int) {
				acctest.Equal(t, "the error", store.RevokeRivals(t.Context(), stored[i]), nil)
			})
		})
		acctest.Equal(t, "the lists", acctest.Count(requests, acctest.On("GET", "/v3/tokens")), 1)
		for i := range stored {
			works := []bool{store.KubeconfigWorks(t.Context(), "local", stored[i]), store.KubeconfigWorks(t.Context(), "local", rivals[i])}
			acctest.Equal(t, "whether the stored one and its rival work", works, []bool{true, false})
		}
	})
}
