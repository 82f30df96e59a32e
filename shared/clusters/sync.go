package clusters

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// confirmationGap is the time between two confirmations that a cluster is in sync.
// Configurations use state_confirm as a settling time, so the gap is fixed.
const confirmationGap = 5 * time.Second

// Synced reports whether a cluster has taken its configuration, and can be reached by its kubeconfig.
func (ClusterStore) Synced(cluster wire.Object) bool {
	return cluster.Holds("Updated") && !awaitsEndpoint(cluster)
}

// AwaitSynced waits until a cluster has stayed in sync for a number of confirmations.
func (s ClusterStore) AwaitSynced(ctx context.Context, id string, confirmations int) (wire.Object, error) {
	var since time.Time
	return s.AwaitVerdict(ctx, id, nil, func(cluster wire.Object) shared.Verdict {
		if !s.Synced(cluster) {
			since = time.Time{}
			return shared.Verdict{Trouble: shared.ConditionVerdict(cluster, "Updated").Trouble}
		}
		if since.IsZero() {
			since = time.Now()
		}
		return shared.Verdict{Done: int(time.Since(since)/confirmationGap) >= confirmations-1}
	})
}

// AwaitCatalogs waits until every enabled chart repository of a cluster is downloaded.
func (s ClusterStore) AwaitCatalogs(ctx context.Context, id string) error {
	repositories := s.Clients.Kubernetes(id, "catalog.cattle.io.clusterrepos")
	what := fmt.Sprintf("the catalogs of cluster %q", id)
	return s.Clients.Wait(ctx, what, func(ctx context.Context) (bool, string, error) {
		all, err := repositories.List(ctx, nil)
		if e := rest.AsError(err); e.UnknownType() || e.Status >= http.StatusInternalServerError {
			// A new cluster gets the type some time after it connects.
			return false, err.Error(), nil
		}
		for _, repository := range all {
			if repository.String("spec.enabled") != "false" && !repository.Holds("Downloaded") &&
				!repository.Holds("OCIDownloaded") {
				return false, fmt.Sprintf("%q is not downloaded, %s",
					repository.String("id"), repository.Progress()), nil
			}
		}
		return true, "", err
	})
}

// Nodes returns every node of a cluster.
func (s ClusterStore) Nodes(ctx context.Context, id string) ([]wire.Object, error) {
	nodes := s.Clients.Management("nodes")
	nodes.ListedAs = shared.ManagementResource("nodes")
	return nodes.List(ctx, url.Values{"clusterId": {id}})
}

// AwaitActiveCluster waits until a cluster has connected and is not being changed, and returns it.
func AwaitActiveCluster(ctx context.Context, c *shared.Clients, id string) (wire.Object, error) {
	var cluster wire.Object
	what := fmt.Sprintf("cluster %q to be active", id)
	err := c.Wait(ctx, what, func(ctx context.Context) (done bool, status string, err error) {
		late := func(e *rest.Error) bool { return e.LateRights() || e.NotFound() }
		cluster, err = c.ClusterRecords().Read(ctx, id, rest.Rules{Lagging: late})
		if err != nil {
			return false, "", err
		}
		if updated := cluster.Condition("Updated"); updated != nil {
			return updated.String("status") == "True", cluster.Progress(), nil
		}
		return cluster.Holds("Ready") && cluster.State() == "active", cluster.Progress(), nil
	})
	return cluster, err
}
