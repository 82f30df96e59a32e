package standin

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// A change to a provisioning cluster goes through two controllers. The first (provisioningcluster/controller.go) copies
// Updated from the control plane as it was, and then hands the change to that and to the pools' machine deployments.
// Only the planner (capr/planner/controller.go) and Cluster API, a lag later, start on it.

const (
	controlPlaneKind = "v1:rke.cattle.io.rkecontrolplane"
	deploymentKind   = "v1:cluster.x-k8s.io.machinedeployment"
	capiMachineKind  = "v1:cluster.x-k8s.io.machine"
	bootstrapKind    = "v1:rke.cattle.io.rkebootstrap"
)

// rollout is what Rancher makes of a provisioning cluster's spec. Its objects are served, but are not among Server.Objects.
type rollout struct {
	*world
	// owner is the provisioning cluster, and generation that of the spec which the rollout was last made from.
	owner      *record
	generation int64
	// begun is set once the planner has seen that generation.
	begun bool
	plane object
	// deployments are by name. One that has left the spec stays until the rollout ends.
	deployments map[string]object
	// scaling is set while a deployment has yet to get its machines.
	scaling bool
	nodes   []*node
	// paused is spec.paused of the Cluster API cluster.
	paused bool
	// files are the snapshots that the nodes have taken.
	files          []*snapshotFile
	snapshotsTaken int
	// failing picks the plans that the nodes fail: see Server.FailPlans.
	failing *regexp.Regexp
}

func registerRollouts(w *world) {
	w.rollouts = map[*record]*rollout{}
	for kindName, objectsOf := range map[string]func(*rollout) []object{
		controlPlaneKind: func(ro *rollout) []object { return []object{ro.plane} },
		deploymentKind:   func(ro *rollout) []object { return slices.Collect(maps.Values(ro.deployments)) },
		capiMachineKind:  (*rollout).machines,
		bootstrapKind:    (*rollout).bootstraps,
	} {
		w.add(kindName, rules{serve: func(c *call) *reply { return c.serveRolloutObjects(objectsOf) }})
	}
}

// serveRolloutObjects answers a read. A cluster's roles reach its objects by name (authprovisioningv2/role.go),
// but only those of Rancher's own types: Cluster API's definitions lack the label auth.cattle.io/cluster-indexed.
func (c *call) serveRolloutObjects(objectsOf func(*rollout) []object) *reply {
	if c.method != http.MethodGet {
		return nil
	}
	var visible []listed
	for r, ro := range c.rollouts {
		namespace, where := text(r.obj, "metadata", "namespace"), scope{}
		if c.kind.group == "rke.cattle.io" {
			where.cluster = text(r.obj, "status", "clusterName")
		}
		for _, found := range objectsOf(ro) {
			name, out := text(found, "metadata", "name"), clone(found)
			out["id"], out["type"], child(out, "metadata")["namespace"] = namespace+"/"+name, c.kind.id, namespace
			switch {
			case !c.can("get", c.kind.group, c.kind.resource, name, where):
			case c.id == "":
				visible = append(visible, listed{namespace + "/" + name, out, func() object { return out }})
			case c.id == out["id"]:
				return respond(http.StatusOK, out)
			}
		}
	}
	if len(visible) == 0 {
		return nil
	}
	slices.SortFunc(visible, func(a, b listed) int { return strings.Compare(a.id, b.id) })
	return c.listV1(visible)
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
	status := child(r.obj, "status")
	ro := w.rollouts[r]
	if ro == nil {
		ro = &rollout{world: w, owner: r, plane: object{"metadata": object{"name": r.name()}}, deployments: map[string]object{}}
		w.rollouts[r] = ro
		w.mark(status, "Unknown", "Updated")
	}
	if failure := w.unusablePool(r); failure != "" {
		setCondition(status, "RKECluster", "False", w.timestamp())["message"] = failure
		return
	}
	w.mark(status, "True", "RKECluster")
	ro.restoreSpec()
	generation := number(r.obj, "metadata", "generation")
	if ro.generation == generation {
		return
	}
	ro.generation = generation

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
	ro.begun = false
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
			ro.begin()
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

// begin is the first look of Cluster API and of the planner at a new spec.
func (ro *rollout) begin() {
	ro.begun = true
	for _, deployment := range ro.deployments {
		metadata, status := child(deployment, "metadata"), ensure(deployment, "status")
		if metadata["deletionTimestamp"] != nil || number(status, "observedGeneration") != number(metadata, "generation") {
			ro.scaling, status["observedGeneration"], status["readyReplicas"] = true, metadata["generation"], max(0, number(deployment, "spec", "replicas")-1)
		}
	}
	ro.plan()
}

// reconcileOwner gives machines to the provisioning cluster that a running v3 cluster belongs to, and lets their agents go on.
func (w *world) reconcileOwner(cluster *record) {
	ro := w.rollouts[w.get("local", provisioningKind, text(cluster.obj, "_owner"))]
	if ro == nil || !ro.begun || !ro.nodesRun() {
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
	ro.scaling = false
	child(ro.owner.obj, "status")["ready"] = true
	ro.registerNodes()
	for _, n := range ro.nodes {
		ro.runAgent(n)
	}
	ro.plan()
	w.save(ro.owner)
}

// nodesRun reports whether the cluster's machines are up, and work on their plans.
func (ro *rollout) nodesRun() bool {
	return ro.connected(text(ro.owner.obj, "status", "clusterName")) && !ro.clustersHeld
}
