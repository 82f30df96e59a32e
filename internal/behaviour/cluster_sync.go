package behaviour

import (
	"context"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/wire"
)

// ClusterSync returns the behaviour of rancher2_cluster_sync.
func ClusterSync() lifecycle.Behaviour {
	return Revoking(lifecycle.Behaviour{
		Store:  func(call *lifecycle.Call) shared.Store { return clusters.Clusters(call.Clients) },
		Import: ClusterImport(),
		Plan:   PlanKubeconfig,
		Decode: decodeSync,
		Create: awaitSync,
		Update: awaitSync,
		Delete: func(context.Context, *lifecycle.Call) error { return nil },
	})
}

// ClusterImport is the import of a v3 cluster.
func ClusterImport() *lifecycle.Import {
	return importOf("the cluster's id, such as c-abcde or local (of a rancher2_cluster_v2, its cluster_v1_id)",
		check.ClusterID)
}

// SyncNotAskedFor plans no wait for a configuration that has `synced = false`.
func SyncNotAskedFor(_, planned mapping.Values) bool { return planned["synced"] == false }

func awaitSync(ctx context.Context, call *lifecycle.Call) error {
	id, clusters := call.Values.String("cluster_id"), clusters.Clusters(call.Clients)
	cluster, err := clusters.AwaitSynced(ctx, id, call.Values.Int("state_confirm"))
	if err == nil && call.Values.Bool("wait_catalogs") {
		err = clusters.AwaitCatalogs(ctx, id)
	}
	if err != nil {
		return err
	}
	return call.SaveObject(ctx, id, cluster)
}

// decodeSync reads what a synced cluster adds to the state. It never waits: for a cluster that is not ready, the stored
// values stay.
func decodeSync(ctx context.Context, call *lifecycle.Call, cluster wire.Object, values mapping.Values) error {
	clusters := clusters.Clusters(call.Clients)
	values["synced"] = clusters.Synced(cluster)
	if !values.Bool("synced") {
		return nil
	}
	if err := ReadKubeconfig(ctx, call, cluster, values); err != nil || call.Op == lifecycle.OpUpdate {
		// The plan of an update shows the projects and the nodes as unchanged, so they are not read.
		return err
	}
	ReadProjects(ctx, call, values)
	all, err := clusters.Nodes(ctx, call.ID())
	if err != nil {
		return err
	}
	nodes := make([]any, len(all))
	for i, node := range all {
		nodes[i] = map[string]any(readNode(call.Fields["nodes"].Fields, node))
	}
	values["nodes"] = nodes
	return nil
}

func readNode(fields mapping.Object, node wire.Object) mapping.Values {
	values, roles := fields.Read(node, nil), []any{}
	for _, role := range [][2]string{{"control_plane", "controlPlane"}, {"etcd", "etcd"}, {"worker", "worker"}} {
		if node.Bool(role[1]) {
			roles = append(roles, role[0])
		}
	}
	values["roles"] = roles
	if info := node.Object("info"); info != nil {
		values["system_info"] = map[string]any{
			"kube_proxy_version":        info.String("kubernetes.kubeProxyVersion"),
			"kubelet_version":           info.String("kubernetes.kubeletVersion"),
			"container_runtime_version": info.String("os.dockerVersion"),
			"kernel_version":            info.String("os.kernelVersion"),
			"operating_system":          info.String("os.operatingSystem"),
		}
	}
	return values
}

// ReadProjects fills in the ids of a cluster's Default and System projects. It only warns of a failure, since an error
// would taint a new cluster.
func ReadProjects(ctx context.Context, call *lifecycle.Call, values mapping.Values) {
	defaultID, systemID, err := clusters.Clusters(call.Clients).Projects(ctx, call.ID())
	if err != nil {
		shared.Warn(ctx, "The cluster's projects were not refreshed",
			"default_project_id and system_project_id keep their stored values, because the projects could not be "+
				"read: %v. The next refresh tries again.", err)
		return
	}
	values["default_project_id"], values["system_project_id"] = defaultID, systemID
}
