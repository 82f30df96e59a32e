package samples

import (
	"fmt"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func fleet() []Sample {
	// The made-up selectors match nothing. That is refused for a source that runs somewhere, as one with no target does in fleet-local.
	named := []any{"first", "second"}
	withWhatIsNamed := func(_ testing.TB, r *acctest.Rancher, p *acctest.Provider) acctest.Values {
		for _, name := range named {
			p.Create("rancher2_secret_v2", acctest.Values{"cluster_id": "local", "namespace": "fleet-default", "name": name, "data": acctest.Values{}})
			p.Create("rancher2_fleet_cluster_group", acctest.Values{"workspace": "fleet-default", "name": name})
			r.Put("cluster", fmt.Sprint("c-", name), acctest.Values{"name": name, "fleetWorkspaceName": "fleet-default"})
		}
		return acctest.Values{"workspace": "fleet-default"}
	}
	operator, needs := []any{"In", "NotIn"}, []string{"*.match_expressions.values"}
	amounts := []any{"0", "25%"}
	helmOp := func(variant, changedVersion string, except map[string]string) Sample {
		return Sample{
			Type: "rancher2_fleet_helm_op", Variant: variant, Fixed: withWhatIsNamed, Except: except,
			Needs: append(needs, "repo", "chart", "dependency.name", "*.partition.cluster_name"),
			Values: map[string][]any{
				"target.cluster_name": named, "target.cluster_group": named, "*.operator": operator,
				"helm_secret_name": named, "chart": {"scn-web", "podinfo"}, "version": {"0.1.0", changedVersion},
				"*.max_unavailable": amounts, "*.max_unavailable_partitions": amounts, "*.auto_partition_size": amounts,
				"dependency.accepted_states": {[]any{"Ready"}, []any{"Ready", "Modified"}},
			},
		}
	}
	return []Sample{
		{Type: "rancher2_fleet_cluster_group", Fixed: constant(acctest.Values{"workspace": "fleet-default"}), Values: map[string][]any{"*.operator": operator}, Needs: needs},
		{
			// A wait that sees the Git job run need not sit out its start.
			Type: "rancher2_fleet_git_repo", Options: standin.Options{Lag: 40 * time.Millisecond}, Fixed: withWhatIsNamed, Needs: needs,
			Values: map[string][]any{
				"target.cluster_name": named, "target.cluster_group": named,
				"*.operator": operator, "client_secret_name": named, "helm_secret_name": named, "helm_secret_name_for_paths": named, "oci_registry_secret_name": named,
			},
			Except: map[string]string{"revision": "it stands in for branch"},
		},
		helmOp("exact version", "6.9.0", nil),
		helmOp("version range", "6.x", map[string]string{"target.values": "Fleet follows no range for a target with values"}),
	}
}
