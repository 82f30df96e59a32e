package samples

import (
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func fleet() []Sample {
	credentials := []any{"first", "second"}
	withSecrets := func(_ testing.TB, _ *acctest.Rancher, p *acctest.Provider) acctest.Values {
		for _, name := range credentials {
			p.Create("rancher2_secret_v2", acctest.Values{"cluster_id": "local", "namespace": "fleet-local", "name": name, "data": acctest.Values{}})
		}
		return acctest.Values{"workspace": "fleet-local"}
	}
	operator, needs := []any{"In", "NotIn"}, []string{"*.match_expressions.values"}
	return []Sample{
		{Type: "rancher2_fleet_cluster_group", Fixed: constant(acctest.Values{"workspace": "fleet-local"}), Values: map[string][]any{"*.operator": operator}, Needs: needs},
		{
			// A wait that sees the Git job run need not sit out its start.
			Type: "rancher2_fleet_git_repo", Options: standin.Options{Lag: 40 * time.Millisecond}, Fixed: withSecrets, Needs: needs,
			Values: map[string][]any{"*.operator": operator, "client_secret_name": credentials, "helm_secret_name": credentials, "helm_secret_name_for_paths": credentials},
			Except: map[string]string{"revision": "it stands in for branch"},
		},
		{
			Type: "rancher2_fleet_helm_op", Fixed: withSecrets, Needs: append(needs, "repo", "chart"),
			Values: map[string][]any{"*.operator": operator, "helm_secret_name": credentials, "chart": {"scn-web", "podinfo"}, "version": {"0.1.0", "6.x"}},
		},
	}
}
