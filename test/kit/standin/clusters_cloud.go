package standin

import (
	"reflect"
	"strconv"
	"strings"
)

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

// RefreshFromCloud is what Rancher does every five minutes, which the stand-in does only when it is told to.
func (s *Server) RefreshFromCloud(id string) {
	s.locked(func(w *world) {
		r := w.mustCluster(id)
		w.refreshFromCloud(r.obj)
		w.save(r)
	})
}

const lastRefresh = "clusters.management.cattle.io/ke-last-refresh"

func registerClouds(w *world) {
	w.cloudPools = map[string][]object{}
	due := func(cluster object) bool {
		key := hostedKey(cluster)
		return flag(cluster, key, "imported") && cluster[statusKey(key)] != nil && at(cluster, "annotations", lastRefresh) == nil
	}
	w.add("cluster", rules{watch: func(w *world, r *record) {
		if due(r.obj) {
			w.later(r, func() {
				if due(r.obj) {
					w.refreshFromCloud(r.obj)
				}
			})
		}
	}})
}

func statusKey(config string) string { return strings.TrimSuffix(config, "Config") + "Status" }

// reachesCloud reports whether a cluster's cloud credential works. It does unless a test has set "_expired" on it.
func (w *world) reachesCloud(config object) bool {
	id := text(config, "amazonCredentialSecret") + text(config, "azureCredentialSecret") + text(config, "googleCredentialSecret")
	credential := w.get("", "cloudCredential", id)
	return credential == nil || !flag(credential.obj, "_expired")
}

// refreshFromCloud is clusterupstreamrefresher/cluster_upstream_refresher.go, which also runs when a cluster lacks the
// annotation lastRefresh. It notes what the cloud has. Unless an update is under way, it copies that into a
// configuration that has a list of pools. A failure leaves the old view in place, and still counts as a refresh.
func (w *world) refreshFromCloud(cluster object) {
	key := hostedKey(cluster)
	ensure(cluster, "annotations")[lastRefresh] = strconv.FormatInt(w.now().Unix(), 10)
	if !w.reachesCloud(child(cluster, key)) {
		setCondition(cluster, "Updated", "False", w.timestamp())["message"] = "[Syncing error: syncing failed] the security token has expired"
		return
	}
	if strings.HasPrefix(text(conditionOf(cluster, "Updated"), "message"), "[Syncing error") {
		w.mark(cluster, "True", "Updated")
	}
	pools := w.noteUpstream(cluster)
	if at(cluster, key, poolsKey(key)) != nil && reflect.DeepEqual(cluster[key], at(cluster, "appliedSpec", key)) {
		child(cluster, key)[poolsKey(key)] = normal(pools)
		ensure(cluster, "appliedSpec", key)[poolsKey(key)] = normal(pools)
	}
}

func (w *world) noteUpstream(cluster object) (pools []any) {
	key := hostedKey(cluster)
	pools = []any{}
	for _, pool := range w.cloudPools[text(cluster, "name")] {
		pools = append(pools, clone(pool))
	}
	ensure(cluster, statusKey(key), "upstreamSpec")[poolsKey(key)] = pools
	return pools
}

// operate is an operator's pass over an imported cluster. Rancher notes the cloud's pools after the first.
func (w *world) operate(cluster object, key string) {
	if !flag(cluster, key, "imported") || !w.reachesCloud(child(cluster, key)) {
		return
	}
	if at(cluster, key, poolsKey(key)) != nil {
		w.cloudPools[text(cluster, "name")] = children(clone(child(cluster, key)), poolsKey(key))
	}
	if cluster[statusKey(key)] == nil {
		w.noteUpstream(cluster)
	}
}
