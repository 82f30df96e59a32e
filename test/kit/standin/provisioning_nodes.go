package standin

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// The planner gives each node one plan at a time, which the node's agent carries out in one lag. A cluster with no pools
// gets one node as soon as it comes up, and a pool its quantity. The first node is the bootstrap node, and runs etcd.

// The states of a plan, as the agent writes them into the node's plan secret.
const (
	planPending   = "pending"
	planRunning   = "in-progress"
	planSucceeded = "succeeded"
	planFailed    = "failed"
)

type node struct {
	name    string
	machine object
	// plan is the present plan in words, and applied the last one that succeeded.
	plan, applied, state string
	// effect is what the present plan does. It reports whether that worked, and may be nil.
	effect func() bool
	// turn counts the starts of the agent, so that a plan that was replaced has no result.
	turn int
}

func (n *node) machineName() string { return text(n.machine, "metadata", "name") }

// inSync is true too early for a plan that is given again, until the agent has started on it.
func (n *node) inSync() bool {
	return n.state == planSucceeded || n.state == planPending && n.plan == n.applied
}

// FailPlans has the nodes of a provisioning cluster fail each later plan that a pattern matches, and "" ends that.
// The pattern sees "<node>: <plan>", where a plan is one of "install <settings>", "etcd-snapshot save", "killall",
// "cluster-reset <file>", "clean up", "certificate rotate", "secrets-encrypt <step>" and "restart".
func (s *Server) FailPlans(clusterID, pattern string) {
	s.locked(func(w *world) {
		ro := w.rollouts[w.get("local", provisioningKind, clusterID)]
		if ro.failing = nil; pattern != "" {
			ro.failing = regexp.MustCompile(pattern)
		}
	})
}

func (ro *rollout) machines() (machines []object) {
	for _, n := range ro.nodes {
		machines = append(machines, n.machine)
	}
	return machines
}

// bootstraps have their machines' labels. Like every object in v1, they show the state of their owner.
func (ro *rollout) bootstraps() (bootstraps []object) {
	for _, n := range ro.nodes {
		owner := object{"fromId": text(ro.owner.obj, "metadata", "namespace") + "/" + n.machineName(), "fromType": "cluster.x-k8s.io.machine", "rel": "owner"}
		if n.state == planFailed {
			owner["error"], owner["message"] = true, ro.planFailure()
		}
		metadata := clone(child(n.machine, "metadata"))
		metadata["relationships"] = []any{owner}
		bootstraps = append(bootstraps, object{"metadata": metadata, "spec": n.machine["spec"]})
	}
	return bootstraps
}

// registerNodes brings the nodes into line with the pools.
func (ro *rollout) registerNodes() {
	var names []string
	poolOf := map[string]string{}
	for _, deployment := range slices.Sorted(maps.Keys(ro.deployments)) {
		for i := range number(ro.deployments[deployment], "spec", "replicas") {
			names = append(names, fmt.Sprint(deployment, "-", i))
			poolOf[names[len(names)-1]] = strings.TrimPrefix(deployment, ro.owner.name()+"-")
		}
	}
	if len(names) == 0 {
		names = []string{ro.owner.name() + "-node"}
	}
	ro.nodes = slices.DeleteFunc(ro.nodes, func(n *node) bool { return !slices.Contains(names, n.name) })
	for _, name := range names {
		if slices.ContainsFunc(ro.nodes, func(n *node) bool { return n.name == name }) {
			continue
		}
		machineName, labels := name, object{"cluster.x-k8s.io/cluster-name": ro.owner.name()}
		if pool, inPool := poolOf[name]; inPool {
			labels["rke.cattle.io/rke-machine-pool-name"] = pool
		} else {
			machineName, labels["rke.cattle.io/node-name"] = "custom-"+ro.owner.name(), name
		}
		ro.nodes = append(ro.nodes, &node{name: name, machine: object{
			"metadata": object{"name": machineName, "labels": labels},
			"spec":     object{"clusterName": ro.owner.name()},
			"status":   object{"nodeRef": object{"name": name}},
		}})
	}
	child(ro.nodes[0].machine, "metadata", "labels")["rke.cattle.io/etcd-role"] = "true"
}

// give hands a node a plan, unless the node has it. It reports whether it did.
func (ro *rollout) give(n *node, plan string, effect func() bool) bool {
	if n.plan == plan {
		return false
	}
	n.plan, n.effect, n.state = plan, effect, planPending
	ro.markPlanApplied(n, "True", "")
	ro.runAgent(n)
	return true
}

// runAgent has a node work on its plan. An agent that is held up starts over when the cluster runs again.
func (ro *rollout) runAgent(n *node) {
	if n.state != planPending && n.state != planRunning {
		return
	}
	n.turn++
	turn := n.turn
	step := func(change func()) func() {
		return func() {
			if n.turn == turn && ro.nodesRun() {
				change()
				ro.plan()
			}
		}
	}
	ro.after(ro.options.Lag/2, step(func() { n.state = planRunning }))
	ro.after(ro.options.Lag, step(func() {
		if ro.failing != nil && ro.failing.MatchString(n.name+": "+n.plan) || n.effect != nil && !n.effect() {
			n.state = planFailed
			ro.markPlanApplied(n, "False", ro.planFailure())
		} else {
			n.state, n.applied = planSucceeded, n.plan
		}
	}))
}

func (ro *rollout) planFailure() string {
	return "error applying plan -- check rancher-system-agent.service and " + ro.runtime() + "-server.service logs on node for more information"
}

// markPlanApplied is pkg/controllers/capr/plansecret.
func (ro *rollout) markPlanApplied(n *node, value, message string) {
	status := child(n.machine, "status")
	if statusOf(status, "PlanApplied") != value {
		condition := setCondition(status, "PlanApplied", value, "")
		condition["message"], condition["lastTransitionTime"] = message, ro.timestamp()
	}
}
