package standin

const (
	// forceDeploy is read, and set to "false" afterwards, by pkg/controllers/management/clusterdeploy.
	forceDeploy     = "io.cattle.agent.force.deploy"
	agentDeployment = "cattle-system/cattle-cluster-agent"
)

func registerAgents(w *world) {
	// Rancher applies the manifest that the cluster has already, which replaces no pod.
	w.add("cluster", rules{watch: func(w *world, r *record) {
		if at(r.obj, "annotations", forceDeploy) == "true" && r.id != "local" && w.connected(r.id) {
			w.later(r, func() { child(r.obj, "annotations")[forceDeploy] = "false" })
		}
	}})
	// The agent's deployment is stored when it is first asked for.
	w.add("v1:apps.deployment", rules{serve: func(c *call) *reply {
		if c.id == agentDeployment && c.cluster != "local" && c.get(c.cluster, c.kind.name, c.id) == nil {
			labels := object{"app": "cattle-cluster-agent"}
			_, _ = c.create(c.cluster, c.kind.name, object{
				"metadata": object{"namespace": "cattle-system", "name": "cattle-cluster-agent", "generation": 1},
				"spec": object{"replicas": 1, "selector": object{"matchLabels": labels}, "template": object{
					"metadata": object{"labels": labels},
					"spec":     object{"containers": []any{object{"name": "cluster-register", "image": "rancher/rancher-agent"}}},
				}},
			})
		}
		return nil
	}})
}
