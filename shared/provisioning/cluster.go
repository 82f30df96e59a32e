package provisioning

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// ClusterStore holds the RKE2 and K3s clusters that Rancher builds.
// Each also has a v3 cluster, which Rancher creates and deletes with it.
type ClusterStore struct {
	shared.Collection
	// V3ID is the v3 cluster's id, once it is known.
	V3ID string
	// UseInternalCA gives the authorized endpoint the cluster's own certificate authority.
	UseInternalCA bool
	// RestoreLocalFile lets a restore name a file on the etcd node, of which Rancher has no record.
	RestoreLocalFile bool
}

// Clusters returns the store of provisioning clusters.
func Clusters(c *shared.Clients) ClusterStore {
	col := c.Kubernetes("local", "provisioning.cattle.io.clusters")
	col.ListedAs = shared.NativeResource("local", "provisioning.cattle.io/v1", "Cluster")
	return ClusterStore{Collection: col}
}

// Get implements Store.
func (s ClusterStore) Get(ctx context.Context, id string) (wire.Object, error) {
	s.ClusterOf = shared.AlwaysCluster(s.V3ID)
	return s.Collection.Get(ctx, id)
}

// Create implements Store. It waits until the v3 cluster can be used and, if there are machine pools, for the machines.
func (s ClusterStore) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	body = body.Clone()
	body["apiVersion"], body["kind"] = "provisioning.cattle.io/v1", "Cluster"
	if err := s.checkSpec(ctx, nil, body); err != nil {
		return nil, err
	}
	cluster, err := s.Post(ctx, body)
	if err != nil {
		return nil, err
	}
	id := s.ID(cluster)
	cluster, err = s.AwaitVerdict(ctx, id, cluster, func(cluster wire.Object) shared.Verdict {
		v := shared.ConditionVerdict(cluster, "Created")
		v.Done = v.Done && cluster.String("status.clusterName") != ""
		return v
	})
	if err != nil {
		return cluster, err
	}
	_, err = clusters.Clusters(s.Clients).AwaitVerdict(ctx, cluster.String("status.clusterName"), nil,
		func(v3 wire.Object) shared.Verdict { return shared.Verdict{Done: clusters.HasProjects(v3)} })
	if err != nil {
		return cluster, err
	}
	nodes := &nodeWatch{clusters: s}
	cluster, err = s.AwaitVerdict(ctx, id, cluster, func(cluster wire.Object) shared.Verdict {
		v := machinesBuilt(cluster)
		if !v.Done && v.Trouble == nil {
			return nodes.judge(ctx, cluster, nodeAdvice)
		}
		return v
	})
	if err != nil || !s.UseInternalCA {
		return cluster, err
	}
	withCA, err := s.Update(ctx, id, func(wire.Object) error { return nil })
	if withCA == nil {
		return cluster, err
	}
	return withCA, err
}

// machinesBuilt trusts the condition Updated only once Rancher has seen the present spec.
// A cluster with no pools is done at once, since its nodes join later.
func machinesBuilt(cluster wire.Object) shared.Verdict {
	switch {
	case len(cluster.Objects(poolsPath)) == 0:
		return shared.Verdict{Done: true}
	case cluster.Int("status.observedGeneration") < cluster.Int("metadata.generation"):
		return shared.Verdict{}
	case !cluster.Holds("Updated") && shared.ConditionVerdict(cluster, specCondition).Trouble != nil:
		return shared.ConditionVerdict(cluster, specCondition)
	}
	return shared.ConditionVerdict(cluster, "Updated")
}

// Update implements Store. After a change to the spec of a cluster that has nodes, it waits for the rollout.
func (s ClusterStore) Update(ctx context.Context, id string, change func(wire.Object) error) (wire.Object, error) {
	change = keepingRequests(change)
	return s.rollOut(ctx, id, untilApplied, func(cluster wire.Object) error {
		if err := change(cluster); err != nil || !s.UseInternalCA {
			return err
		}
		return s.setInternalCA(ctx, cluster)
	})
}

// rollOut checks a change, writes it, and follows it through Rancher's planner.
// If the change was written, rollOut returns the cluster even with an error.
func (s ClusterStore) rollOut(
	ctx context.Context, id string, until rolloutEnd, change func(wire.Object) error,
) (wire.Object, error) {
	var r *rollout
	cluster, err := s.Put(ctx, id, func(current wire.Object) error {
		before := current.Clone()
		if err := change(current); err != nil || wire.SameJSON(before["spec"], current["spec"]) {
			return err
		}
		if err := s.checkSpec(ctx, before, current); err != nil {
			return err
		}
		// After a conflict or a lost answer this function runs again. Only its first run sees the cluster from before
		// the change.
		if r == nil {
			var err error
			r, err = s.beginRollout(ctx, before, current, until)
			if err != nil {
				return err
			}
		}
		return settleUnfinished(before, current, r.plane)
	})
	if err != nil || r == nil || cluster.Int("metadata.generation") == r.before.Int("metadata.generation") {
		return s.WithoutMarker(cluster), err
	}
	return r.await(ctx, cluster)
}

// checkSpec refuses a spec that Rancher would store and then fail to carry out. In a create, before is nil.
func (s ClusterStore) checkSpec(ctx context.Context, before, wanted wire.Object) error {
	if err := checkRotations(before, wanted); err != nil {
		return err
	}
	if err := s.checkRestoreRequest(ctx, before, wanted); err != nil {
		return err
	}
	return s.checkReferences(ctx, before, wanted)
}

func (s ClusterStore) setInternalCA(ctx context.Context, cluster wire.Object) error {
	v3, err := clusters.Clusters(s.Clients).Read(ctx, cluster.String("status.clusterName"), rest.Rules{})
	if err != nil {
		return fmt.Errorf("reading the cluster's certificate authority: %w", err)
	}
	if ca := ClusterCA(v3); ca != "" {
		cluster.Set("spec.localClusterAuthEndpoint.caCerts", ca)
		return nil
	}
	shared.Warn(ctx, "The cluster has no certificate authority yet",
		"Cluster %q gets its certificate authority when its first node joins. "+
			"The first plan after that fills in ca_certs of local_auth_endpoint.", s.ID(cluster))
	return nil
}

// ClusterCA returns the PEM of a v3 cluster's own certificate authority, or "" while it has none.
func ClusterCA(cluster wire.Object) string {
	pem, err := base64.StdEncoding.DecodeString(cluster.String("caCert"))
	if err != nil {
		return ""
	}
	return string(pem)
}

// ManagementID takes the id of a provisioning cluster or of a v3 cluster, and returns the id of the v3 cluster.
func (s ClusterStore) ManagementID(ctx context.Context, id string) (string, error) {
	if !strings.Contains(id, "/") {
		return id, nil
	}
	cluster, err := s.Get(ctx, id)
	return cluster.String("status.clusterName"), err
}
