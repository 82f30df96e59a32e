package clusters

import (
	"context"
	"math"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/shared"
)

func clusterSync() resource.Definition {
	notAskedFor := func(_, planned fields.Values) bool { return planned["synced"] == false }
	return clusterparts.Revoking(resource.Definition{
		Name:        "rancher2_cluster_sync",
		Description: "Waits until a cluster is ready, so that what needs it can depend on this. It has no object in Rancher, and destroying it only revokes the token of `kube_config`.",
		Timeouts:    resource.Minutes(30),
		Store:       clusterStore,
		Import:      clusterIDImport(),
		Fields: clusterparts.Kubeconfig().With(projectIDs()).With(fields.Object{
			"cluster_id":    fields.String("Id of the cluster.").Required().ForceNew().Check(check.ClusterID).Wire("id"),
			"state_confirm": fields.Int("Number of times in a row, 5 seconds apart, that the cluster must be ready.").Default(1).Between(1, math.MaxInt32).Local(),
			"wait_catalogs": fields.Bool("Whether to wait also until the cluster's catalogs are downloaded.").Default(false).Local(),
			"synced":        fields.Bool("A refresh that finds the cluster not ready makes this false, so that the next apply waits again. Set it to false to plan no such wait.").Default(true).Local().KeepWhen(notAskedFor),
			"node_pool_ids": fields.List("Has no effect: node pools went with RKE1.").Local(),
			"nodes":         fields.Blocks("Nodes of the cluster.", node()).ReadOnly().Local(),
		}),
		Create: awaitSync,
		Update: awaitSync,
		Delete: func(context.Context, *resource.Call) error { return nil },
		Decode: decodeSync,
		Plan:   clusterparts.PlanKubeconfig,
	})
}

func awaitSync(ctx context.Context, call *resource.Call) error {
	id, clusters := call.Values.String("cluster_id"), call.Clients.Clusters()
	cluster, err := clusters.AwaitSynced(ctx, id, call.Values.Int("state_confirm"))
	if err == nil && call.Values.Bool("wait_catalogs") {
		err = clusters.AwaitCatalogs(ctx, id)
	}
	if err != nil {
		return err
	}
	return call.SaveObject(ctx, id, cluster)
}

// decodeSync never waits, and keeps what it knew of a cluster that is not ready.
func decodeSync(ctx context.Context, call *resource.Call, cluster shared.Object, values fields.Values) error {
	clusters := call.Clients.Clusters()
	if values["synced"] = clusters.Synced(cluster); !values.Bool("synced") {
		return nil
	}
	if err := clusterparts.ReadKubeconfig(ctx, call, cluster, values); err != nil || call.Op == resource.OpUpdate {
		// The plan promised the values in the state.
		return err
	}
	readProjects(ctx, call, values)
	all, err := clusters.Nodes(ctx, call.ID())
	if err != nil {
		return err
	}
	nodes := make([]any, len(all))
	for i, wire := range all {
		nodes[i] = map[string]any(readNode(wire))
	}
	values["nodes"] = nodes
	return nil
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
		"roles":               fields.List("Which of `control_plane`, `etcd` and `worker` it is.").ReadOnly().Local(),
		"system_info":         fields.Map("Versions of its kernel, system, container runtime, kubelet and kube-proxy.").ReadOnly().Local(),
		"node_pool_id":        fields.String("Its RKE1 node pool, if any.").ReadOnly(),
		"node_template_id":    fields.String("Its RKE1 node template, if any.").ReadOnly(),
		"ssh_user":            fields.String("Its RKE1 SSH user, if any.").ReadOnly().Sensitive(),
	})
}

func readNode(wire shared.Object) fields.Values {
	values, roles := node().Read(wire, nil), []any{}
	for _, role := range [][2]string{{"control_plane", "controlPlane"}, {"etcd", "etcd"}, {"worker", "worker"}} {
		if wire.Bool(role[1]) {
			roles = append(roles, role[0])
		}
	}
	values["roles"] = roles
	if info := wire.Object("info"); info != nil {
		values["system_info"] = map[string]any{
			"kube_proxy_version": info.String("kubernetes.kubeProxyVersion"), "kubelet_version": info.String("kubernetes.kubeletVersion"),
			"container_runtime_version": info.String("os.dockerVersion"), "kernel_version": info.String("os.kernelVersion"),
			"operating_system": info.String("os.operatingSystem"),
		}
	}
	return values
}
