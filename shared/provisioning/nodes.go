package provisioning

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// When a node fails the plan that Rancher gave it, the cluster and its control plane go on saying "waiting".
// The one sure sign is the condition PlanApplied of the node's Machine, which is often hidden from a cluster's owner.

const (
	nodeCure = "Rancher does not go on until the node has a plan that works. Correct or revert the last change, and apply again"
	// definiteFailures is the first Rancher whose agents give up on a failed plan. Older ones retry it every 30 seconds.
	definiteFailures = "2.15"
)

// planFailure finds Rancher's message for such a node, among the others that it joins to it.
var planFailure = regexp.MustCompile(`error applying plan[^,;]*`)

// nodeFailure is a node that has failed its plan.
type nodeFailure struct {
	// machine and node are names. A machine has no node until it has joined.
	machine, node string
	message       string
	// since tells one failure of a node from the next. It is empty if the Machine is hidden.
	since string
	etcd  bool
}

type nodeFailures []nodeFailure

// machinesOf returns a cluster's Cluster API machines, or none if this user can learn nothing of them.
func (s ClusterStore) machinesOf(ctx context.Context, cluster wire.Object) ([]wire.Object, error) {
	machines, err := s.listInCluster(ctx, cluster, "cluster.x-k8s.io.machines")
	if err != nil || len(machines) > 0 {
		return machines, err
	}
	bootstraps, err := s.listInCluster(ctx, cluster, "rke.cattle.io.rkebootstraps")
	for _, bootstrap := range bootstraps {
		machines = append(machines, machineBehind(bootstrap))
	}
	return machines, err
}

func (s ClusterStore) listInCluster(ctx context.Context, cluster wire.Object, plural string) ([]wire.Object, error) {
	name := cluster.String("metadata.name")
	r := rest.Request{
		Path:  s.Clients.Kubernetes("local", plural).Path + rest.Path(cluster.String("metadata.namespace")),
		Query: url.Values{"filter": {"metadata.labels[cluster.x-k8s.io/cluster-name]=" + name}},
	}
	objects, err := s.Clients.List(ctx, r, rest.ByNumber, rest.Rules{})
	if err != nil && !shared.IsMissingOrHidden(err) {
		return nil, fmt.Errorf("listing the cluster's machines: %w", err)
	}
	// Rancher ignores a filter that it does not know.
	return slices.DeleteFunc(objects, func(object wire.Object) bool { return object.String("spec.clusterName") != name }), nil
}

// machineBehind rebuilds a hidden Machine from its RKEBootstrap, which a cluster's owner may always read.
// The bootstrap has the machine's labels, and v1 shows with every object the state of that object's owner.
func machineBehind(bootstrap wire.Object) wire.Object {
	owner := wire.FindBy(bootstrap.Objects("metadata.relationships"), "fromType", "cluster.x-k8s.io.machine")
	_, name := shared.SplitID(owner.String("fromId"))
	machine := wire.Object{"metadata": bootstrap.Object("metadata").Clone()}
	machine.Set("metadata.name", cmp.Or(name, bootstrap.String("metadata.name")))
	machine.Set("status.nodeRef.name", bootstrap.StringMap("metadata.labels")["rke.cattle.io/node-name"])
	if failure := planFailure.FindString(owner.String("message")); owner.Bool("error") && failure != "" {
		machine.Set("status.conditions", []wire.Object{{"type": "PlanApplied", "status": "False", "message": failure}})
	}
	return machine
}

func runsEtcd(machine wire.Object) bool {
	return machine.StringMap("metadata.labels")["rke.cattle.io/etcd-role"] == "true"
}

// failedNodes returns the nodes of a cluster that have failed their present plan.
func (s ClusterStore) failedNodes(ctx context.Context, cluster wire.Object) (failures nodeFailures, err error) {
	if cluster.Holds("Updated") || lacksNodes(cluster) {
		return nil, nil
	}
	machines, err := s.machinesOf(ctx, cluster)
	for _, machine := range machines {
		if applied := machine.Condition("PlanApplied"); applied.String("status") == "False" && !shared.BeingDeleted(machine) {
			failures = append(failures, nodeFailure{
				machine: machine.String("metadata.name"), node: machine.String("status.nodeRef.name"),
				message: applied.String("message"), since: applied.String("lastTransitionTime"), etcd: runsEtcd(machine),
			})
		}
	}
	// The planner repeats the failure only when it waits for that one node alone.
	if failure := planFailure.FindString(plannerMessage(cluster)); failure != "" && len(machines) == 0 && err == nil {
		_, machine, _ := strings.Cut(plannerMessage(cluster), "(s) ")
		machine, _, _ = strings.Cut(machine, ":")
		failures = append(failures, nodeFailure{machine: machine, message: failure})
	}
	return failures, err
}

// holdingUp keeps the failures of the nodes that the planner, by its message, is waiting for.
func (failures nodeFailures) holdingUp(message string) nodeFailures {
	words := strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune(" ,:[]", r) })
	return slices.DeleteFunc(slices.Clone(failures), func(f nodeFailure) bool {
		waitedFor := slices.Contains(words, f.machine) || slices.Contains(words, f.node) || f.etcd && strings.HasSuffix(message, "etcd restore")
		// A node that is being drained is about to get a new plan.
		return !waitedFor || strings.HasPrefix(message, "draining")
	})
}

// asError is nil for no failure.
func (failures nodeFailures) asError() error {
	var texts []string
	for _, f := range failures {
		name := fmt.Sprintf("%q", cmp.Or(f.node, f.machine))
		if f.node != "" && f.node != f.machine {
			name += fmt.Sprintf(" (machine %q)", f.machine)
		}
		texts = append(texts, fmt.Sprintf("node %s has failed its plan (%s)", name, f.message))
	}
	if len(texts) == 0 {
		return nil
	}
	return errors.New(strings.Join(texts, ", and "))
}

// nodeWatch tells the failures that a change causes from those that it may yet cure.
type nodeWatch struct {
	clusters ClusterStore
	// earlier are the failures from before the change that still stand, and recovering says that there were any.
	earlier    nodeFailures
	recovering bool
	// heldUpSince is when the planner came to wait for a node with such a failure.
	heldUpSince time.Time
	// retried, once known, says whether this Rancher's agents retry a failed plan.
	retried *bool
}

func (w *nodeWatch) noteEarlierFailures(ctx context.Context, cluster wire.Object) (err error) {
	w.earlier, err = w.clusters.failedNodes(ctx, cluster)
	w.recovering = len(w.earlier) > 0
	return err
}

// judge is never done. It ends a wait that a node's failure has made hopeless, and adds the cure if one is given.
func (w *nodeWatch) judge(ctx context.Context, cluster wire.Object, cure string) shared.Verdict {
	failures, err := w.clusters.failedNodes(ctx, cluster)
	if err != nil {
		// The rollout may succeed without this look.
		return shared.Verdict{}
	}
	w.earlier = slices.DeleteFunc(w.earlier, func(f nodeFailure) bool { return !slices.Contains(failures, f) })
	fresh := slices.DeleteFunc(slices.Clone(failures), func(f nodeFailure) bool { return slices.Contains(w.earlier, f) })
	// The planner gives a failed node a new plan as soon as it comes to that node, if the change has one for it.
	switch old := failures.holdingUp(plannerMessage(cluster)); {
	case len(fresh) > 0:
	case len(old) == 0:
		w.heldUpSince = time.Time{}
	case w.heldUpSince.IsZero():
		w.heldUpSince = time.Now()
	case time.Since(w.heldUpSince) > rolloutStart:
		fresh = old
	}
	if err = fresh.asError(); err == nil {
		return shared.Verdict{}
	}
	if cure != "" {
		err = fmt.Errorf("%w. %s", err, cure)
	}
	if w.retried == nil {
		w.retried = new(identity.RequireVersion(ctx, w.clusters.Clients, "", definiteFailures) != nil)
	}
	if *w.retried {
		return shared.Verdict{Trouble: err}
	}
	return shared.Verdict{Failure: err}
}

// Health is what a refresh learns about a provisioning cluster besides its spec.
type Health struct {
	// Problem says why Rancher has stopped working on the cluster, and what to do. It is nil if Rancher has not.
	Problem error
	// KeyRotationUnfinished is set while a rotation of the encryption keys has been asked for, and is not done.
	KeyRotationUnfinished bool
}

// Health makes no request for a cluster that is up to date, or that has no nodes.
func (s ClusterStore) Health(ctx context.Context, cluster wire.Object) (Health, error) {
	if cluster.Holds("Updated") || lacksNodes(cluster) {
		return Health{}, nil
	}
	id := s.ID(cluster)
	plane, err := s.controlPlanes().Read(ctx, id, rest.Rules{})
	if err != nil && !shared.IsMissingOrHidden(err) {
		return Health{}, fmt.Errorf("reading the cluster's control plane: %w", err)
	}
	failures, err := s.failedNodes(ctx, cluster)
	if err != nil {
		return Health{}, err
	}
	health := Health{KeyRotationUnfinished: keyOperation().unfinished(plane.Object("spec"), plane)}
	cause := failures.asError()
	if cause == nil && (isPaused(cluster) || shared.ConditionVerdict(cluster, "Updated").Trouble != nil) {
		cause = fmt.Errorf("its planner says %q", plannerMessage(cluster))
	}
	switch op, busy := unfinishedOperation(plane.Object("spec"), plane); {
	case cause == nil:
	case busy:
		health.Problem = op.failure(id, cause)
	case len(failures) > 0:
		health.Problem = fmt.Errorf("in cluster %q, %w. %s", id, cause, nodeCure)
	default:
		health.Problem = fmt.Errorf("cluster %q does not get its changes: %w", id, cause)
	}
	return health, nil
}
