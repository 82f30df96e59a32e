package standin

import "strings"

// The operators leave the pools in a cloud alone while a cluster's configuration has no list of them. Given one, they make
// the cloud match it, and delete the rest: controller/*-cluster-config-handler.go of eks-, aks- and gke-operator.

func poolsKey(config string) string {
	return map[string]string{"eksConfig": "nodeGroups", "aksConfig": "nodePools", "gkeConfig": "nodePools"}[config]
}

// AddCloudPool makes a pool, past Rancher, in the cloud of the cluster that has this name or will be imported under it.
func (s *Server) AddCloudPool(cluster string, pool map[string]any) {
	s.locked(func(w *world) { w.cloudPools[cluster] = append(w.cloudPools[cluster], clone(pool)) })
}

// CloudPools returns the pools in the cloud of the imported cluster with this name.
func (s *Server) CloudPools(cluster string) (pools []map[string]any) {
	s.locked(func(w *world) {
		for _, pool := range w.cloudPools[cluster] {
			pools = append(pools, clone(pool))
		}
	})
	return pools
}

// RefreshFromCloud is what Rancher does every five minutes (clusterupstreamrefresher/cluster_upstream_refresher.go):
// it notes what the cloud has, and copies that into a configuration that has a list of pools.
func (s *Server) RefreshFromCloud(id string) {
	s.locked(func(w *world) {
		r := w.mustCluster(id)
		key := hostedKey(r.obj)
		if pools := w.noteUpstream(r.obj); at(r.obj, key, poolsKey(key)) != nil {
			child(r.obj, key)[poolsKey(key)], ensure(r.obj, "appliedSpec", key)[poolsKey(key)] = normal(pools), normal(pools)
		}
		w.save(r)
	})
}

func (w *world) noteUpstream(cluster object) (pools []any) {
	key := hostedKey(cluster)
	pools = []any{}
	for _, pool := range w.cloudPools[text(cluster, "name")] {
		pools = append(pools, clone(pool))
	}
	ensure(cluster, strings.TrimSuffix(key, "Config")+"Status", "upstreamSpec")[poolsKey(key)] = pools
	return pools
}

// operate is an operator's pass over an imported cluster. Rancher notes the cloud's pools after the first.
func (w *world) operate(cluster object, key string) {
	if !flag(cluster, key, "imported") {
		return
	}
	if at(cluster, key, poolsKey(key)) != nil {
		w.cloudPools[text(cluster, "name")] = children(clone(child(cluster, key)), poolsKey(key))
	}
	if cluster[strings.TrimSuffix(key, "Config")+"Status"] == nil {
		w.noteUpstream(cluster)
	}
}
