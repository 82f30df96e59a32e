package standin

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// These are the planner's four operations. Each returns what it waits for, or "" when it has nothing to do.

// phases is the progress of an operation that has phases, in the control plane's status.
type phases struct {
	status object
	field  string
	// request is what the spec asks for, and refreshing the message of a pass that changes the phase.
	request    any
	refreshing string
}

func (ro *rollout) phasesOf(field, refreshing string) phases {
	return phases{child(ro.plane, "status"), field, at(ro.plane, "spec", field), refreshing}
}

func (p phases) current() string { return text(p.status, p.field+"Phase") }

func (p phases) isNew() bool { return !reflect.DeepEqual(normal(p.request), normal(p.status[p.field])) }

func (p phases) enter(phase string) string {
	p.status[p.field], p.status[p.field+"Phase"] = p.request, phase
	return p.refreshing
}

// reset forgets an operation whose request has left the spec.
func (p phases) reset() string {
	if p.current() == "" {
		return ""
	}
	delete(p.status, p.field)
	delete(p.status, p.field+"Phase")
	return p.refreshing
}

// advance enters the next phase, unless there is something to wait for.
func (p phases) advance(waitingFor, next string) string {
	if waitingFor != "" {
		return waitingFor
	}
	return p.enter(next)
}

// takeSnapshot is the one operation whose failure gets a phase.
func (ro *rollout) takeSnapshot() string {
	p, n := ro.phasesOf("etcdSnapshotCreate", "refreshing etcd create state"), ro.nodes[0]
	switch {
	case p.request == nil:
		return p.reset()
	case !ro.initialized():
		return ""
	case p.isNew():
		return p.enter("Started")
	case p.current() == "Started":
		generation, what := number(p.status, p.field, "generation"), "etcd snapshot on node "+n.name
		waitingFor := ro.assign(n, what, fmt.Sprint("etcd-snapshot save ", generation), func() bool { return ro.saveSnapshot(n) })
		if waitingFor == stopped {
			return "operation " + what + " failed, " + p.enter("Failed")
		}
		return p.advance(waitingFor, "RestartCluster")
	case p.current() == "RestartCluster":
		return p.advance(ro.configure("bootstrap", ro.nodes[:1]), "Finished")
	}
	return ""
}

// restoreSnapshot starts over for any change to its request. It takes a name that it has no record of for a file.
func (ro *rollout) restoreSnapshot() string {
	p, n := ro.phasesOf("etcdSnapshotRestore", "refreshing etcd restore state"), ro.nodes[0]
	name, request := text(ro.plane, "spec", p.field, "name"), fmt.Sprint(p.request)
	switch {
	case name == "":
		return p.reset()
	case p.isNew():
		return p.enter("Started")
	}
	switch p.current() {
	case "Started":
		ro.setInitialized(false)
		p.enter("Shutdown")
		return "shutting down cluster"
	case "Shutdown":
		if ro.give(n, "killall "+request, nil) {
			return "stopping " + ro.runtime() + " services on control plane and etcd machines/nodes"
		} else if !n.inSync() {
			return "waiting to stop " + ro.runtime() + " services on node [" + n.name + "]"
		}
		p.enter("Restore")
		return "cluster shutdown complete, running etcd restore"
	case "Restore":
		ro.paused = true
		waitingFor := ro.assign(n, "etcd restore", "cluster-reset "+name+" "+request, func() bool { return ro.restorable(name) != nil })
		if waitingFor == "" {
			p.status["configGeneration"] = number(p.status, "configGeneration") + 1
		}
		return p.advance(waitingFor, "PostRestorePodCleanup")
	case "PostRestorePodCleanup":
		return p.advance(ro.assign(n, "etcd restore", "clean up pods", nil), "InitialRestartCluster")
	case "InitialRestartCluster":
		ro.paused = false
		return p.advance(ro.reconcileNodes(), "PostRestoreNodeCleanup")
	case "PostRestoreNodeCleanup":
		return p.advance(ro.assign(n, "etcd restore", "clean up nodes", nil), "RestartCluster")
	case "RestartCluster":
		return p.advance(ro.reconcileNodes(), "Finished")
	}
	return ""
}

// rotateCertificates skips every node that runs none of the services, and then still records the generation.
func (ro *rollout) rotateCertificates() string {
	request, status := child(ro.plane, "spec", "rotateCertificates"), child(ro.plane, "status")
	if request == nil || !ro.initialized() || number(request, "generation") == number(status, "certificateRotationGeneration") {
		return ""
	}
	services := texts(request, "services")
	common := strings.Fields("admin api-server auth-proxy cloud-controller controller-manager etcd kube-proxy kubelet scheduler")
	picksNodes := func(service string) bool {
		return slices.Contains(common, service) || strings.HasPrefix(service, "k3s-") || strings.HasPrefix(service, "rke2-")
	}
	unknownToNode := func(service string) bool {
		return !slices.Contains(common, service) && service != "supervisor" && !strings.HasPrefix(service, ro.runtime()+"-")
	}
	if len(services) == 0 || slices.ContainsFunc(services, picksNodes) {
		for _, n := range ro.nodes {
			plan := fmt.Sprint("certificate rotate ", services, request["generation"])
			works := func() bool { return !slices.ContainsFunc(services, unknownToNode) }
			if waitingFor := ro.assign(n, "["+n.machineName()+"] certificate rotation", plan, works); waitingFor != "" {
				ro.paused = true
				return waitingFor
			}
		}
	}
	ro.paused, status["certificateRotationGeneration"] = false, request["generation"]
	return "certificate rotation done"
}

// rotateKeys starts only in a cluster that is ready. Once begun it resumes in its phase, even after a restore.
func (ro *rollout) rotateKeys() string {
	p, n := ro.phasesOf("rotateEncryptionKeys", "refreshing encryption key rotation state"), ro.nodes[0]
	order := []string{"Prepare", "PostPrepareRestart", "Rotate", "PostRotateRestart", "Reencrypt", "PostReencryptRestart", "Done"}
	at := slices.Index(order[:len(order)-1], p.current())
	switch {
	case p.request == nil:
		return p.reset()
	case at < 0 && p.isNew() && statusOf(p.status, "Ready") == "True":
		return p.enter(order[0])
	case at < 0 || !ro.initialized():
		return ""
	}
	ro.paused = true
	plan := "secrets-encrypt " + strings.ToLower(p.current())
	if strings.HasSuffix(p.current(), "Restart") {
		plan = "restart after " + order[at-1]
	}
	// K3s encrypts secrets only when told to.
	encrypts := func() bool {
		return ro.runtime() != "k3s" || strings.Contains(ro.settings(), `"secrets-encryption":true`)
	}
	what := fmt.Sprintf("encryption key rotation [%s] for machine [%s]", p.current(), n.machineName())
	waitingFor := ro.assign(n, what, fmt.Sprint(plan, " ", p.request), encrypts)
	if waitingFor == "" && order[at+1] == "Done" {
		ro.paused = false
	}
	return p.advance(waitingFor, order[at+1])
}
