package standin

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Rancher 2.15 takes snapshots of imported RKE2 and K3s clusters, restores them and rotates their keys, when an object
// of the group operation.cattle.io asks for that. See pkg/controllers/operations.
//
// One operation at a time holds the cluster's beacon, which is kept here in the cluster's "_beacon". An operation gives
// the beacon back when it reaches a last phase, and not when it is deleted.

// importedSteps gives the steps of each kind of operation.
func importedSteps() map[string][]string {
	return map[string][]string{
		"v1:operation.cattle.io.etcdsnapshotsave":      {"Preflight", "Save", "Restart"},
		"v1:operation.cattle.io.encryptionkeyrotation": {"Rotate", "Restart"},
		"v1:operation.cattle.io.etcdsnapshotrestore": {
			"Preflight", "Shutdown", "Restore", "PostRestorePodCleanup", "InitialRestartCluster", "RestartCluster",
		},
	}
}

// FailStep has the node of an imported cluster fail one step of each later operation, such as "Save". "" ends that.
// For the step "Pending", the node's system agent never connects.
func (s *Server) FailStep(clusterID, step string) {
	s.locked(func(w *world) {
		cluster := w.mustCluster(clusterID)
		cluster.obj["_failingStep"] = step
		w.wakeOperations(cluster)
	})
}

var operationStatusPath = regexp.MustCompile(`/apis/operation\.cattle\.io/v1alpha1/namespaces/([^/]+)/(\w+)s/([^/]+)/status`)

func registerImportedOperations(w *world) {
	// The roles of a cluster reach these types in the cluster's own namespace.
	inClusterNamespace := func(c *call, verb string, r *record) bool {
		namespace := text(c.body, "metadata", "namespace") + c.namespace
		if r != nil {
			namespace = text(r.obj, "metadata", "namespace")
		} else if c.id != "" {
			namespace, _ = c.kind.split(c.id)
		}
		return c.get("", "cluster", namespace) != nil && c.can(verb, c.kind.group, c.kind.resource, "", scope{cluster: namespace})
	}
	w.add(snapshotKind, rules{allow: inClusterNamespace})
	for kindName := range importedSteps() {
		w.add(kindName, rules{
			since: map[string]string{"": "2.15"},
			allow: inClusterNamespace,
			validate: func(c *call, _, next object) *reply {
				keepFields(next, "spec", "status")
				pruneUnknown(map[string]string{"": "clusterRef paused ttl args", "args": "name"}, "", next["spec"])
				if at(next, "spec", "clusterRef") == nil {
					return c.invalid(text(next, "metadata", "name"), "spec.clusterRef: Required value")
				}
				return nil
			},
			created: func(c *call, r *record) { c.advanceLater(r) },
			updated: func(c *call, r *record, _ object) { c.advanceLater(r) },
		})
		w.add("cluster", rules{removed: func(w *world, r *record) {
			w.dropAll(w.find("local", kindName, "metadata.namespace", r.id))
			w.dropAll(w.find("local", snapshotKind, "metadata.namespace", r.id))
		}})
	}
	w.route(operationStatusPath, patchOperationStatus)
}

// patchOperationStatus is a merge patch of the subresource, on which a cluster's owner has no rights.
func patchOperationStatus(c *call, match []string) *reply {
	c.kind, c.id = c.world.kind("v1:operation.cattle.io."+match[2]), match[1]+"/"+match[3]
	if c.method != http.MethodPatch {
		return nil
	}
	if !c.isAdmin() {
		return c.forbidden("patch", c.id)
	}
	r, refusal := c.lookUp("patch")
	if refusal == nil {
		refusal = c.parseBody()
	}
	if refusal != nil {
		return refusal
	}
	mergePatch(r.obj, object{"status": c.body["status"]})
	c.save(r)
	c.advanceLater(r)
	return respond(http.StatusOK, clone(r.obj))
}

func (w *world) advanceLater(r *record) {
	w.later(r, func() {
		if w.advanceOperation(r) {
			w.advanceLater(r)
		}
	})
}

func (w *world) wakeOperations(cluster *record) {
	for kindName := range importedSteps() {
		for _, r := range w.find("local", kindName, "status.phase", "Pending") {
			if text(r.obj, "spec", "clusterRef", "name") == cluster.id {
				w.advanceLater(r)
			}
		}
	}
}

// advanceOperation takes an operation one step further, and reports whether another step follows.
func (w *world) advanceOperation(r *record) (more bool) {
	if flag(r.obj, "spec", "paused") {
		return false
	}
	status, ref := ensure(r.obj, "status"), child(r.obj, "spec", "clusterRef")
	report := func(phase, reason, message string) {
		status["phase"], status["conditions"] = phase, []any{}
		condition := setCondition(status, phase, "True", w.timestamp())
		condition["reason"], condition["message"] = reason, message
	}
	cluster := w.get("", "cluster", text(ref, "name"))
	if cluster == nil || ref["apiVersion"] != "management.cattle.io/v3" || ref["kind"] != "Cluster" {
		report("Failed", "ClusterNotFound", fmt.Sprintf("cluster name=%s not found", ref["name"]))
		return false
	}
	steps, step, failing := importedSteps()[r.kind.name], text(status, "step"), text(cluster.obj, "_failingStep")
	node := w.find("", "node", "clusterId", cluster.id)[0]
	switch holder := text(cluster.obj, "_beacon"); {
	case slices.Contains([]string{"Succeeded", "Failed", "Canceled"}, text(status, "phase")):
		if holder == r.key() {
			cluster.obj["_beacon"] = ""
			w.wakeOperations(cluster)
		}
		return false
	case holder != "" && holder != r.key(), at(cluster.obj, "annotations", "rancher.io/operations-enabled") == "false":
		report("Pending", "WaitingForBeacon", "waiting for beacon creation")
		return false
	}
	cluster.obj["_beacon"] = r.key()
	switch fails := step == failing || step == "Restore" && !w.hasSnapshotFile(cluster, text(r.obj, "spec", "args", "name")); {
	case step == "" && failing == "Pending":
		report("Pending", "WaitingForRegistration", "waiting for system-agents to connect")
		return false
	case step == "Rotate" && fails:
		report("Failed", "PlanFailed", "secrets-encrypt rotate-keys failed on leader plan (exit code 1); please perform an etcd restore")
		return true
	case fails && slices.Contains(steps, "Rotate") && step == "Restart":
		// The node tries five times.
		tries := len(items(r.obj, "_tries")) + 1
		r.obj["_tries"] = make([]any, tries)
		report("InProgress", "WaitingForPlanApplied", "failing plan for "+node.name())
		if tries == 5 {
			report("Failed", "PlanFailed", "restart failed for "+node.name()+"; please perform an etcd restore")
		}
		return true
	case step != "" && fails:
		// The node gives up after one try, but the operation waits for ever.
		report("InProgress", "WaitingForPlanApplied", fmt.Sprintf("Waiting in step %s: failing plan for %s", step, node.name()))
		return false
	case step == steps[len(steps)-1]:
		report("Succeeded", "Finished", "Operation completed successfully")
		return true
	case step == "Save":
		w.saveImportedSnapshot(cluster, node)
	}
	status["step"] = steps[slices.Index(steps, step)+1]
	report("InProgress", "WaitingForPlanApplied", "waiting for plan applied for "+node.name())
	return true
}

// saveImportedSnapshot makes a file on the node. Rancher lists the file a minute later, or three lags on a real clock.
func (w *world) saveImportedSnapshot(cluster, node *record) {
	files := items(cluster.obj, "_snapshotFiles")
	name, taken := fmt.Sprint("on-demand-", node.obj["nodeName"], "-", len(files)+1), w.timestamp()
	cluster.obj["_snapshotFiles"] = append(files, name)
	delay := 3 * w.options.Lag
	if w.options.InMemory {
		delay = time.Minute
	}
	w.after(delay, func() {
		w.put("local", snapshotKind, cluster.id+"/"+cluster.id+"-local-"+name, object{
			"metadata": object{"ownerReferences": []any{object{"kind": "Node", "name": node.name()}}},
			"spec":     object{"clusterName": cluster.id},
			"snapshotFile": object{
				"name": name, "nodeName": node.obj["nodeName"], "createdAt": taken, "size": 1 << 20, "status": "successful",
				"location": "file:///var/lib/rancher/rke2/server/db/snapshots/" + name,
			},
		})
	})
}

// hasSnapshotFile takes the name of a record, or else that of a file.
func (w *world) hasSnapshotFile(cluster *record, name string) bool {
	return slices.Contains(texts(cluster.obj, "_snapshotFiles"), strings.TrimPrefix(name, cluster.id+"-local-"))
}
