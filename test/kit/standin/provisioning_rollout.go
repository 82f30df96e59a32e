package standin

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"reflect"
	"strings"
)

// A change to a provisioning cluster goes through two controllers. The first (provisioningcluster/controller.go) copies
// Updated from the control plane as it was, and then hands the change to that and to the pools' machine deployments.
// Only the planner (capr/planner/controller.go) and Cluster API, a lag later, start on it.

const (
	controlPlaneKind = "v1:rke.cattle.io.rkecontrolplane"
	deploymentKind   = "v1:cluster.x-k8s.io.machinedeployment"
)

// rollout is what Rancher makes of a provisioning cluster's spec. It can only be read, and is in no list.
type rollout struct {
	// generation is that of the spec which it was last made from.
	generation int64
	// begun is set once the planner has seen that.
	begun bool
	plane object
	// deployments are by name. One that has left the spec stays until the rollout ends.
	deployments map[string]object
}

func registerRollouts(w *world) {
	w.rollouts = map[*record]*rollout{}
	for kindName, find := range map[string]func(*rollout, string) object{
		controlPlaneKind: func(ro *rollout, name string) object {
			return map[string]object{text(ro.plane, "metadata", "name"): ro.plane}[name]
		},
		deploymentKind: func(ro *rollout, name string) object { return ro.deployments[name] },
	} {
		w.add(kindName, rules{serve: func(c *call) *reply {
			namespace, name, _ := strings.Cut(c.id, "/")
			for r, ro := range c.rollouts {
				// A cluster's roles reach what belongs to it (authprovisioningv2/role.go).
				found := find(ro, name)
				if found != nil && c.method == http.MethodGet && text(r.obj, "metadata", "namespace") == namespace &&
					c.can("get", c.kind.group, c.kind.resource, name, scope{cluster: text(r.obj, "status", "clusterName")}) {
					out := clone(found)
					out["id"], out["type"] = c.id, c.kind.id
					return respond(http.StatusOK, out)
				}
			}
			return nil
		}})
	}
}

// unusablePool is why template.go makes nothing of a cluster, or "".
func (w *world) unusablePool(r *record) string {
	for _, pool := range poolsOf(r.obj) {
		credential := cmp.Or(text(pool, "cloudCredentialSecretName"), text(r.obj, "spec", "cloudCredentialSecretName"))
		switch {
		case !flag(pool, "etcdRole") && !flag(pool, "controlPlaneRole") && !flag(pool, "workerRole"):
			return fmt.Sprintf("at least one role of etcd, control-plane or worker must be assigned to machinePool [%s]", pool["name"])
		case cmp.Or(text(pool, "machineConfigRef", "apiVersion"), machineGroup+"/v1") != machineGroup+"/v1":
		case w.machineConfigOf(r, pool) == nil:
			return fmt.Sprintf("%ss.%s %q not found", strings.ToLower(text(pool, "machineConfigRef", "kind")), machineGroup, text(pool, "machineConfigRef", "name"))
		case credential != "" && w.get("", "cloudCredential", credential) == nil && w.get("local", "v1:secret", text(r.obj, "metadata", "namespace")+"/"+credential) == nil:
			return fmt.Sprintf("secrets %q not found", strings.TrimPrefix(credential, "cattle-global-data:"))
		}
	}
	return ""
}

// handOver is the first controller's part.
func (w *world) handOver(r, cluster *record) {
	status, generation := child(r.obj, "status"), number(r.obj, "metadata", "generation")
	ro := w.rollouts[r]
	if ro == nil {
		ro = &rollout{plane: object{"metadata": object{"name": r.name()}}, deployments: map[string]object{}}
		w.rollouts[r] = ro
		w.mark(status, "Unknown", "Updated")
	}
	if failure := w.unusablePool(r); failure != "" {
		setCondition(status, "RKECluster", "False", w.timestamp())["message"] = failure
		return
	}
	w.mark(status, "True", "RKECluster")
	if ro.generation == generation {
		return
	}
	ro.generation, ro.begun = generation, false

	spec := clone(child(r.obj, "spec", "rkeConfig"))
	delete(spec, "machinePools")
	for _, name := range []string{"kubernetesVersion", "localClusterAuthEndpoint", "agentEnvVars"} {
		spec[name] = normal(at(r.obj, "spec", name))
	}
	respec(ro.plane, spec)
	// Rancher's is the spec itself, compressed.
	ensure(ro.plane, "metadata", "annotations")["rke.cattle.io/cluster-spec"] = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, r.obj["spec"])))
	// capr/rkecontrolplane/controlplane.go does this, whatever the planner has done.
	ensure(ro.plane, "status")["observedGeneration"] = at(ro.plane, "metadata", "generation")
	for _, deployment := range ro.deployments {
		child(deployment, "metadata")["deletionTimestamp"] = w.timestamp()
	}
	for _, pool := range poolsOf(r.obj) {
		name := r.name() + "-" + text(pool, "name")
		if ro.deployments[name] == nil {
			ro.deployments[name] = object{"metadata": object{"name": name}}
		}
		delete(child(ro.deployments[name], "metadata"), "deletionTimestamp")
		replicas := int64(1)
		if pool["quantity"] != nil {
			replicas = number(pool, "quantity")
		}
		respec(ro.deployments[name], object{"replicas": replicas, "template": object{"spec": object{"infrastructureRef": clone(child(pool, "machineConfigRef"))}}})
	}
	w.later(r, func() {
		if ro.generation == generation {
			w.beginRollout(r, ro)
			w.reconcileCluster(cluster)
		}
	})
}

// respec gives an object a spec, and counts a change.
func respec(o, spec object) {
	if metadata := child(o, "metadata"); !reflect.DeepEqual(o["spec"], spec) {
		o["spec"], metadata["generation"] = spec, number(metadata, "generation")+1
	}
}

// beginRollout is the planner's first look, which finds work if the control plane or a pool has changed.
func (w *world) beginRollout(r *record, ro *rollout) {
	ro.begun = true
	work := !reflect.DeepEqual(ro.plane["spec"], at(ro.plane, "status", "appliedSpec"))
	for _, deployment := range ro.deployments {
		metadata, status := child(deployment, "metadata"), ensure(deployment, "status")
		if metadata["deletionTimestamp"] != nil || number(status, "observedGeneration") != number(metadata, "generation") {
			work, status["observedGeneration"], status["readyReplicas"] = true, metadata["generation"], max(0, number(deployment, "spec", "replicas")-1)
		}
	}
	if work {
		w.mark(child(ro.plane, "status"), "Unknown", "Ready")
		w.mark(child(r.obj, "status"), "Unknown", "Updated")
	}
}

// reconcileOwner finishes the rollout of the provisioning cluster that a running v3 cluster belongs to.
func (w *world) reconcileOwner(cluster *record) {
	r := w.get("local", provisioningKind, text(cluster.obj, "_owner"))
	ro := w.rollouts[r]
	if ro == nil || !ro.begun || !w.connected(cluster.id) || w.clustersHeld || statusOf(child(r.obj, "status"), "Updated") != "Unknown" {
		return
	}
	current := "updatedReplicas"
	if w.atLeast("2.14") {
		current = "upToDateReplicas"
	}
	for name, deployment := range ro.deployments {
		status, replicas := child(deployment, "status"), at(deployment, "spec", "replicas")
		if status["replicas"], status["readyReplicas"], status[current] = replicas, replicas, replicas; at(deployment, "metadata", "deletionTimestamp") != nil {
			delete(ro.deployments, name)
		}
	}
	child(ro.plane, "status")["appliedSpec"] = ro.plane["spec"]
	w.mark(child(ro.plane, "status"), "True", "Ready")
	w.mark(child(r.obj, "status"), "True", "Updated", "Provisioned", "Ready")
	w.runOperations(r, ro)
	w.save(r)
}
