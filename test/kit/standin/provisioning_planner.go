package standin

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// This is Rancher's planner (pkg/capr/planner). Each pass goes through the operations and then the nodes, and stops at the first
// thing that it must wait for. TestPlannerFollowsItsRecordings holds the order of the states to that of a real one.

// stopped is a pass that ends in an error, as when a node has failed an operation's plan.
// The controller then drops the new status, so nothing in the control plane shows the failure.
const stopped = "stopped"

// plan makes one pass. A pass that has changed the status is followed by another.
func (ro *rollout) plan() {
	if ro.owner.gone || ro.owner.removing || !ro.begun {
		return
	}
	status := child(ro.plane, "status")
	before := clone(status)
	waitingFor := ro.process()
	switch waitingFor {
	case stopped:
		return
	case "":
		status["appliedSpec"] = ro.plane["spec"]
		ro.report(status, "True", "", "Ready", "Reconciled")
		ro.report(child(ro.owner.obj, "status"), "True", "", "Updated", "Provisioned", "Ready")
		ro.listSnapshots()
	default:
		ro.report(status, "Unknown", "RKEControlPlane has not been fully reconciled yet", "Reconciled")
		ro.report(status, "Unknown", waitingFor, "Ready")
		ro.report(child(ro.owner.obj, "status"), "Unknown", waitingFor, "Updated")
	}
	if !reflect.DeepEqual(before, clone(status)) {
		ro.save(ro.owner)
		ro.after(0, ro.plan)
	}
}

// report sets the conditions that do not say so already.
func (ro *rollout) report(status object, value, message string, names ...string) {
	for _, name := range names {
		if condition := conditionOf(status, name); text(condition, "status") != value || text(condition, "message") != message {
			if ro.mark(status, value, name); message != "" {
				conditionOf(status, name)["message"] = message
			}
		}
	}
}

// process returns what the planner waits for, or "" when the cluster is as its spec says.
func (ro *rollout) process() string {
	if len(ro.nodes) == 0 {
		return "waiting for at least one control plane, etcd, and worker node to be registered"
	}
	for _, operation := range []func() string{ro.takeSnapshot, ro.restoreSnapshot, ro.rotateCertificates, ro.rotateKeys} {
		if waitingFor := operation(); waitingFor != "" {
			return waitingFor
		}
	}
	if ro.paused {
		return "CAPI cluster or RKEControlPlane is paused"
	}
	return ro.reconcileNodes()
}

// reconcileNodes gives the bootstrap node its settings, and then the others.
func (ro *rollout) reconcileNodes() string {
	if waitingFor := ro.configure("bootstrap", ro.nodes[:1]); waitingFor != "" {
		return waitingFor
	}
	if !ro.initialized() {
		ro.setInitialized(true)
		return "marking control plane as initialized"
	}
	if waitingFor := ro.configure("worker", ro.nodes[1:]); waitingFor != "" || !ro.scaling {
		return waitingFor
	}
	return "configuring worker node(s): waiting for infrastructure"
}

// configure names the nodes of a tier that lack their settings. It gives a reason only when there is just one.
func (ro *rollout) configure(tier string, nodes []*node) string {
	var names []string
	var reason string
	for _, n := range nodes {
		switch given := ro.give(n, "install "+ro.settings(), nil); {
		case n.state == planFailed:
			names, reason = append(names, n.machineName()), ": "+ro.planFailure()
		case given || !n.inSync():
			names, reason = append(names, n.machineName()), ": waiting for plan to be applied"
		}
	}
	switch len(names) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("configuring %s node(s) %s%s", tier, names[0], reason)
	}
	return fmt.Sprintf("configuring %s node(s) %s", tier, strings.Join(names[:min(3, len(names))], ","))
}

// settings is the part of the spec that reaches the nodes, and the count of restores, each of which restarts them.
func (ro *rollout) settings() string {
	spec := clone(child(ro.plane, "spec"))
	for _, field := range []string{"etcdSnapshotCreate", "etcdSnapshotRestore", "rotateCertificates", "rotateEncryptionKeys", "upgradeStrategy"} {
		delete(spec, field)
	}
	spec["configGeneration"] = at(ro.plane, "status", "configGeneration")
	encoded, _ := json.Marshal(spec) //nolint:errchkjson // It came as JSON.
	return string(encoded)
}

func (ro *rollout) runtime() string {
	if strings.Contains(text(ro.plane, "spec", "kubernetesVersion"), "k3s") {
		return "k3s"
	}
	return "rke2"
}

func (ro *rollout) initialized() bool {
	return flag(ro.plane, "status", "initialized") || flag(ro.plane, "status", "initialization", "controlPlaneInitialized")
}

func (ro *rollout) setInitialized(value bool) {
	if status := child(ro.plane, "status"); ro.atLeast("2.14") {
		status["initialization"] = object{"controlPlaneInitialized": value}
	} else {
		status["initialized"] = value
	}
}

// assign is assignAndCheckPlan: it gives a node a plan of an operation, and returns what there is to wait for.
func (ro *rollout) assign(n *node, what, plan string, effect func() bool) string {
	switch {
	case ro.give(n, plan, effect):
		return "starting " + what
	case n.state == planFailed:
		return stopped
	case !n.inSync():
		return "waiting for " + what
	}
	return ""
}
