package shared

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"

	"terraform-provider-rancher2/shared/rest"
)

// ProvisioningClusterStore is the RKE2 and K3s clusters that Rancher builds. Each
// has a v3 cluster, which Rancher makes and deletes with it.
type ProvisioningClusterStore struct {
	Collection
	// V3ID is the v3 cluster's id, once it is known.
	V3ID string
	// UseInternalCA gives the authorized endpoint the cluster's own certificate authority.
	UseInternalCA bool
	// RestoreLocalFile lets a restore name a file on the etcd node, of which Rancher has no record.
	RestoreLocalFile bool
}

// ProvisioningClusters returns the store of provisioning clusters.
func (c *Clients) ProvisioningClusters() ProvisioningClusterStore {
	return ProvisioningClusterStore{Collection: c.Kubernetes("local", "provisioning.cattle.io.clusters")}
}

// Get implements Store.
func (s ProvisioningClusterStore) Get(ctx context.Context, id string) (Object, error) {
	s.ClusterOf = AlwaysCluster(s.V3ID)
	return s.Collection.Get(ctx, id)
}

// Create implements Store. It waits until the v3 cluster can be used and, if there are machine pools, for the machines.
func (s ProvisioningClusterStore) Create(ctx context.Context, body Object) (Object, error) {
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
	cluster, err = s.AwaitVerdict(ctx, id, cluster, func(cluster Object) Verdict {
		v := ConditionVerdict(cluster, "Created")
		v.Done = v.Done && cluster.String("status.clusterName") != ""
		return v
	})
	if err != nil {
		return cluster, err
	}
	_, err = s.Clients.Clusters().AwaitVerdict(ctx, cluster.String("status.clusterName"), nil, func(v3 Object) Verdict { return Verdict{Done: HasProjects(v3)} })
	if err != nil {
		return cluster, err
	}
	nodes := &nodeWatch{clusters: s}
	cluster, err = s.AwaitVerdict(ctx, id, cluster, func(cluster Object) Verdict {
		v := machinesBuilt(cluster)
		if !v.Done && v.Trouble == nil {
			return nodes.judge(ctx, cluster, nodeCure)
		}
		return v
	})
	if err != nil || !s.UseInternalCA {
		return cluster, err
	}
	withCA, err := s.Update(ctx, id, func(Object) error { return nil })
	if withCA == nil {
		return cluster, err
	}
	return withCA, err
}

// machinesBuilt believes the condition only once Rancher has seen the present spec.
// A cluster with no pools gets its nodes from outside, later.
func machinesBuilt(cluster Object) Verdict {
	switch {
	case len(cluster.Objects(poolsPath)) == 0:
		return Verdict{Done: true}
	case cluster.Int("status.observedGeneration") < cluster.Int("metadata.generation"):
		return Verdict{}
	case !cluster.Holds("Updated") && ConditionVerdict(cluster, generated).Trouble != nil:
		return ConditionVerdict(cluster, generated)
	}
	return ConditionVerdict(cluster, "Updated")
}

// Update implements Store. After a change to the spec of a cluster that has nodes, it waits for the rollout.
func (s ProvisioningClusterStore) Update(ctx context.Context, id string, change func(Object) error) (Object, error) {
	change = keepingRequests(change)
	return s.rollOut(ctx, id, untilApplied, func(cluster Object) error {
		if err := change(cluster); err != nil || !s.UseInternalCA {
			return err
		}
		return s.setInternalCA(ctx, cluster)
	})
}

// rollOut checks a change, writes it, and follows it through Rancher's planner.
// It returns the cluster whenever the change was written, also beside an error.
func (s ProvisioningClusterStore) rollOut(ctx context.Context, id string, until rolloutEnd, change func(Object) error) (Object, error) {
	var r *rollout
	cluster, err := s.Put(ctx, id, func(current Object) error {
		before := current.Clone()
		if err := change(current); err != nil || SameJSON(before["spec"], current["spec"]) {
			return err
		}
		if err := s.checkSpec(ctx, before, current); err != nil {
			return err
		}
		// A conflict or a lost answer brings the write here again. The first look tells what was there before it.
		if r == nil {
			var err error
			if r, err = s.beginRollout(ctx, before, current, until); err != nil {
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

// checkSpec refuses what Rancher would store and then fail at. In a create, before is nil.
func (s ProvisioningClusterStore) checkSpec(ctx context.Context, before, wanted Object) error {
	if err := checkRotations(before, wanted); err != nil {
		return err
	}
	if err := s.checkRestoreRequest(ctx, before, wanted); err != nil {
		return err
	}
	return s.checkReferences(ctx, before, wanted)
}

func (s ProvisioningClusterStore) setInternalCA(ctx context.Context, cluster Object) error {
	v3, err := s.Clients.Clusters().Read(ctx, cluster.String("status.clusterName"), rest.Rules{})
	if err != nil {
		return fmt.Errorf("reading the cluster's certificate authority: %w", err)
	}
	if ca := ClusterCA(v3); ca != "" {
		cluster.Set("spec.localClusterAuthEndpoint.caCerts", ca)
		return nil
	}
	Warn(ctx, "The cluster has no certificate authority yet",
		"%q gets one with its first node. The first plan after that gives it to the authorized endpoint.", s.ID(cluster))
	return nil
}

// ClusterCA returns the PEM of a v3 cluster's own certificate authority, or "" while it has none.
func ClusterCA(cluster Object) string {
	pem, err := base64.StdEncoding.DecodeString(cluster.String("caCert"))
	if err != nil {
		return ""
	}
	return string(pem)
}

// ManagementID takes the id of a provisioning cluster or of a v3 cluster, and returns the id of the v3 cluster.
func (s ProvisioningClusterStore) ManagementID(ctx context.Context, id string) (string, error) {
	if !strings.Contains(id, "/") {
		return id, nil
	}
	cluster, err := s.Get(ctx, id)
	return cluster.String("status.clusterName"), err
}
