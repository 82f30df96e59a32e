package clusters

import (
	"math"

	"terraform-provider-rancher2/internal/behaviour"
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/legacy/internal/resource"
)

func nodePool() resource.Definition {
	taint := clusterparts.Taint().
		With(fields.Object{"time_added": fields.String("When the taint was added.").Computed()})
	return resource.Definition{
		Name: "rancher2_node_pool",
		Description: "A pool of an RKE1 cluster. RKE1 left Rancher in 2.12, so a pool that is in a state can be " +
			"refreshed and destroyed, and creating or changing a pool is an error.",
		Timeouts:  lifecycle.Minutes(10),
		Behaviour: behaviour.NodePool(),
		Fields: fields.WithMetadata(fields.Object{
			"cluster_id": fields.String("Id of the cluster.").Required().ForceNew().
				Check(check.ClusterID),
			"name":             fields.String("Name of the pool.").Required().ForceNew(),
			"hostname_prefix":  fields.String("Start of the nodes' host names.").Required(),
			"node_template_id": fields.String("Id of the node template.").Required(),
			"quantity":         fields.Int("Number of nodes.").Default(1).Between(1, math.MaxInt32),
			"control_plane":    fields.Bool("Whether the nodes run the control plane."),
			"etcd":             fields.Bool("Whether the nodes run etcd."),
			"worker":           fields.Bool("Whether the nodes run workloads."),
			"delete_not_ready_after_secs": fields.Int("Seconds after which an unreachable node is replaced.").
				Default(0).
				Between(0, math.MaxInt32),
			"drain_before_delete": fields.Bool("Whether a node is drained before it is deleted."),
			"node_taints":         fields.Blocks("Taint of the nodes.", taint),
		}),
	}
}

func nodePoolLookup() resource.Lookup {
	return resource.Lookup{
		Of: nodePool(), Description: "Finds a pool of an RKE1 cluster, on a Rancher before 2.15 that still lists them.",
		Required: []string{"cluster_id", "name"}, Optional: []string{"node_template_id"},
		Omit: []string{"drain_before_delete"},
	}
}
