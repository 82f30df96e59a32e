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

// Rancher's planner configures a node by giving it a plan: a list of steps for the node's agent. When a node fails its
// plan, the cluster and its control plane only go on saying "waiting". The one sure sign of the failure is the
// condition PlanApplied of the node's Machine, which is often hidden from a cluster's owner.

const (
	nodeAdvice = "Rancher does not go on until the node's setup succeeds. " +
		"Correct or revert the last change, and apply again"
	// definiteFailures is the first Rancher whose agents give up on a failed plan. Older agents retry every 30 seconds.
	definiteFailures = "2.15"
)

// planFailure finds Rancher's message for a failed plan, in a text where Rancher has joined several messages.
var planFailure = regexp.MustCompile(`error applying plan[^,;]*`)

// nodeFailure is a node that has failed its plan.
type nodeFailure struct {
	// machine and node are names. A machine has no node until it has joined.
	machine, node string
	message       string
	// since is the time of the failure, which tells two failures of one node apart. It is empty if the Machine is
	// hidden.
	since string
	etcd  bool
}

type nodeFailures []nodeFailure

// machinesOf returns a cluster's Cluster API machines. The result is empty if they are all hidden from this user.
func (s ClusterStore) machinesOf(ctx context.Context, cluster wire.Object) ([]wire.Object, error) {
	machines, err := s.listInCluster(ctx, cluster, "cluster.x-k8s.io.machines")
	if err != nil || len(machines) > 0 {
		return machines, err
	}
	bootstraps, err := s.listInCluster(ctx, cluster, "rke.cattle.io.rkebootstraps")
	for _, bootstrap := range bootstraps {
		machines = append(machines, machineFromBootstrap(bootstrap))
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
	return slices.DeleteFunc(objects, func(object wire.Object) bool {
		return object.String("spec.clusterName") != name
	}), nil
}

// machineFromBootstrap rebuilds a hidden Machine from its RKEBootstrap, which a cluster's owner may always read.
// The RKEBootstrap has the Machine's labels, and the v1 API shows the Machine's state among its relationships.
func machineFromBootstrap(bootstrap wire.Object) wire.Object {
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
		applied := machine.Condition("PlanApplied")
		if applied.String("status") == "False" && !shared.BeingDeleted(machine) {
			failures = append(failures, nodeFailure{
				machine: machine.String("metadata.name"), node: machine.String("status.nodeRef.name"),
				message: applied.String("message"), since: applied.String("lastTransitionTime"),
				etcd: runsEtcd(machine),
			})
		}
	}
	// The planner's message includes the failure only when the planner waits for that node alone.
	if failure := planFailure.FindString(plannerMessage(cluster)); failure != "" && len(machines) == 0 && err == nil {
		_, machine, _ := strings.Cut(plannerMessage(cluster), "(s) ")
		machine, _, _ = strings.Cut(machine, ":")
		failures = append(failures, nodeFailure{machine: machine, message: failure})
	}
	return failures, err
}

// blocking returns the failures of those nodes that the planner's message says it is waiting for.
func (failures nodeFailures) blocking(message string) nodeFailures {
	words := strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune(" ,:[]", r) })
	return slices.DeleteFunc(slices.Clone(failures), func(f nodeFailure) bool {
		waitedFor := slices.Contains(words, f.machine) || slices.Contains(words, f.node) ||
			f.etcd && strings.HasSuffix(message, "etcd restore")
		// A node that is being drained is about to get a new plan.
		return !waitedFor || strings.HasPrefix(message, "draining")
	})
}

// asError joins the failures into one error, which is nil if there is no failure.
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

// nodeWatch tells the node failures that a change causes from earlier failures, which the change may yet fix.
type nodeWatch struct {
	clusters ClusterStore
	// earlier holds the failures from before the change that still last. recovering is true if there were any.
	earlier    nodeFailures
	recovering bool
	// blockedSince is when the planner began to wait for a node with an earlier failure.
	blockedSince time.Time
	// retried, once known, says whether this Rancher's agents retry a failed plan.
	retried *bool
}

func (w *nodeWatch) noteEarlierFailures(ctx context.Context, cluster wire.Object) (err error) {
	w.earlier, err = w.clusters.failedNodes(ctx, cluster)
	w.recovering = len(w.earlier) > 0
	return err
}

// judge never returns a verdict that is done. It ends a wait that a node's failure has made hopeless,
// and adds the advice, if there is any, to the error.
func (w *nodeWatch) judge(ctx context.Context, cluster wire.Object, advice string) shared.Verdict {
	failures, err := w.clusters.failedNodes(ctx, cluster)
	if err != nil {
		// The rollout can succeed although this poll has failed.
		return shared.Verdict{}
	}
	w.earlier = slices.DeleteFunc(w.earlier, func(f nodeFailure) bool { return !slices.Contains(failures, f) })
	fresh := slices.DeleteFunc(slices.Clone(failures), func(f nodeFailure) bool {
		return slices.Contains(w.earlier, f)
	})
	// If the change has a new plan for a failed node, the planner hands it over as soon as it comes to that node.
	// An earlier failure that blocks the planner for longer than that is therefore not going to be fixed.
	old := failures.blocking(plannerMessage(cluster))
	switch {
	case len(fresh) > 0:
	case len(old) == 0:
		w.blockedSince = time.Time{}
	case w.blockedSince.IsZero():
		w.blockedSince = time.Now()
	case time.Since(w.blockedSince) > rolloutStart:
		fresh = old
	}
	err = fresh.asError()
	if err == nil {
		return shared.Verdict{}
	}
	if advice != "" {
		err = fmt.Errorf("%w. %s", err, advice)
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

// Health finds out whether Rancher has stopped working on a cluster.
// It makes no request for a cluster that is up to date, or that has no nodes.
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
		cause = fmt.Errorf("the cluster's status says %q", plannerMessage(cluster))
	}
	op, busy := unfinishedOperation(plane.Object("spec"), plane)
	switch {
	case cause == nil:
	case busy:
		health.Problem = op.failure(id, cause)
	case len(failures) > 0:
		health.Problem = fmt.Errorf("in cluster %q, %w. %s", id, cause, nodeAdvice)
	default:
		health.Problem = fmt.Errorf("no change reaches cluster %q: %w", id, cause)
	}
	return health, nil
}
