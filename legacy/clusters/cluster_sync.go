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

func clusterSync() resource.Definition {
	return resource.Definition{
		Name: "rancher2_cluster_sync",
		Description: "Waits until a cluster is ready, so that resources which need the cluster can depend on this " +
			"resource. It has no object in Rancher, and destroying it only revokes the token of `kube_config`.",
		Timeouts:  lifecycle.Minutes(30),
		Behaviour: behaviour.ClusterSync(),
		Fields: clusterparts.Kubeconfig().With(projectIDs()).With(fields.Object{
			"cluster_id": fields.String("Id of the cluster.").Required().ForceNew().Check(check.ClusterID).
				Wire("id"),
			"state_confirm": fields.Int("Number of times in a row, 5 seconds apart, that the cluster must be ready.").
				Default(1).Between(1, math.MaxInt32).Local(),
			"wait_catalogs": fields.Bool("Whether to wait also until the cluster's catalogs are downloaded.").
				Default(false).Local(),
			"synced": fields.Bool("A refresh that finds the cluster not ready makes this false, so that the " +
				"next apply waits again. Set it to false to plan no such wait.").Default(true).Local().
				KeepWhen(behaviour.SyncNotAskedFor),
			"node_pool_ids": fields.List("Has no effect: node pools went with RKE1.").Local(),
			"nodes":         fields.Blocks("Nodes of the cluster.", node()).ReadOnly().Local(),
		}),
	}
}

func node() fields.Object {
	return fields.WithMetadata(fields.Object{
		"id":                  fields.String("Id of the node.").ReadOnly(),
		"cluster_id":          fields.String("Id of its cluster.").ReadOnly(),
		"name":                fields.String("Name of the node in Kubernetes.").ReadOnly().Wire("nodeName"),
		"hostname":            fields.String("Host name of the node.").ReadOnly(),
		"requested_hostname":  fields.String("Host name that was asked for.").ReadOnly(),
		"ip_address":          fields.String("Internal address.").ReadOnly(),
		"external_ip_address": fields.String("External address.").ReadOnly(),
		"provider_id":         fields.String("Id of the machine in its cloud.").ReadOnly(),
		"capacity":            fields.Map("Resources of the node.").ReadOnly(),
		"roles": fields.List("Roles of the node, out of `control_plane`, `etcd` and `worker`.").ReadOnly().
			Local(),
		"system_info": fields.Map("Versions of its kernel, system, container runtime, kubelet and kube-proxy.").
			ReadOnly().Local(),
		"node_pool_id":     fields.String("Its RKE1 node pool, if any.").ReadOnly(),
		"node_template_id": fields.String("Its RKE1 node template, if any.").ReadOnly(),
		"ssh_user":         fields.String("Its RKE1 SSH user, if any.").ReadOnly().Sensitive(),
	})
}
