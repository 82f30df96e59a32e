package standin

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"
)

var versionPath = regexp.MustCompile(`/version`)

// registerCluster holds what every area needs of a cluster: being reachable, and having namespaces.
func registerCluster(w *world) {
	w.route(versionPath, func(*call, []string) *reply {
		return respond(http.StatusOK, object{"major": "1", "minor": "34", "gitVersion": "v1.34.3", "platform": "linux/amd64"})
	})
	w.mirror("v1:management.cattle.io.cluster", "cluster", func(_ *record, v3, v1 object) {
		v1["spec"] = object{"displayName": v3["name"], "description": v3["description"]}
		v1["status"] = object{"conditions": v3["conditions"]}
	})
	w.mirror("v1:management.cattle.io.project", "project", func(_ *record, v3, v1 object) {
		v1["spec"] = object{"displayName": v3["name"], "description": v3["description"], "clusterName": v3["clusterId"]}
	})
	w.add("namespace", rules{removed: func(w *world, r *record) {
		for key := range w.tables {
			if key.cluster == r.cluster && key.kind.namespaced {
				field := "namespaceId"
				if key.kind.isV1() {
					field = "metadata.namespace"
				}
				w.dropAll(w.find(r.cluster, key.kind.name, field, r.id))
			}
		}
	}})
	w.add("cluster", rules{removed: func(w *world, r *record) {
		for key := range w.tables {
			if key.cluster == r.id {
				w.dropAll(w.all(r.id, key.kind.name))
			} else if key.cluster == "" && key.kind.namespaced {
				w.dropAll(w.find("", key.kind.name, "clusterId", r.id))
			}
		}
	}})
	w.add("cluster", rules{view: func(_ *call, r *record, out object) {
		if r.id == "local" {
			delete(child(out, "links"), "remove")
		}
	}})
	w.seed(func() {
		local := w.get("", "cluster", "local")
		setCondition(local.obj, "Updated", "True", "")
		w.save(local)
		for _, name := range []string{"kube-public", "kube-node-lease"} {
			o := clone(w.get("local", "namespace", "kube-system").obj)
			o["name"], ensure(o, "labels")["kubernetes.io/metadata.name"] = name, name
			w.put("local", "namespace", name, o)
		}
	})
}

func (w *world) dropAll(records []*record) {
	for _, r := range records {
		w.drop(r)
	}
}

// connect says whether a downstream cluster's agent is connected. Until it is, its own objects are out of reach.
// A test can do the same by editing the cluster's "_connected".
func (w *world) connect(cluster *record, connected bool) {
	cluster.obj["_connected"] = connected
	w.save(cluster)
}

func (w *world) connected(id string) bool {
	cluster := w.get("", "cluster", id)
	return cluster != nil && (id == "local" || flag(cluster.obj, "_connected"))
}

// rerouteWhileRemoving sends a v3 request for a cluster that is being removed to "local". Rancher has no client for
// such a cluster, and falls back on its own: see start and UnversionedClient in pkg/clustermanager/manager.go.
// An action does its work with another client, which is the cluster's.
func (c *call) rerouteWhileRemoving() {
	if cluster := c.get("", "cluster", c.cluster); cluster != nil && cluster.removing && !c.query.Has("action") {
		c.cluster, c.project = "local", ""
	}
}

// projectNamespace is the first half of the ids of a project's bindings and secrets.
func projectNamespace(project *record) string {
	return cmp.Or(text(project.obj, "backingNamespace"), project.name())
}

// projectBacking returns the project that a namespace of the management cluster backs, or nil.
func (w *world) projectBacking(namespace string) *record {
	if found := w.find("", "project", "backingNamespace", namespace); namespace != "" && len(found) > 0 {
		return found[0]
	}
	if strings.HasPrefix(namespace, "p-") {
		for _, cluster := range w.all("", "cluster") {
			if project := w.get("", "project", cluster.id+":"+namespace); project != nil {
				return project
			}
		}
	}
	return nil
}

// checkNamespace refuses a new object in a namespace that is missing or being deleted.
func (c *call) checkNamespace(namespace, name string) *reply {
	r := c.get(c.cluster, "namespace", namespace)
	switch {
	case r == nil && c.cluster == "local" && (c.get("", "cluster", namespace) != nil || c.projectBacking(namespace) != nil):
		return nil
	case r == nil:
		return notFound("namespaces", namespace)
	case r.removing:
		return failure(http.StatusForbidden, "Forbidden",
			"%s %q is forbidden: unable to create new content in namespace %s because it is being terminated", c.kind.qualified(), name, namespace)
	}
	return nil
}
