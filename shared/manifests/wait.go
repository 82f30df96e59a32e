package manifests

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Condition is one of status.conditions, as it should be.
type Condition struct{ Type, Status string }

// meansSuccess is false for a wait that is meant to see a failure, which no rollout or failure must then hold up.
func (c Condition) meansSuccess() bool {
	isFailure := func(name string) bool { return strings.EqualFold(name, c.Type) }
	return strings.EqualFold(c.Status, "True") && !slices.ContainsFunc([]string{"Failed", "FailureTarget", "ReplicaFailure", "Stalled", "Suspended"}, isFailure)
}

// Await waits, from the copy in hand, until this change has rolled out and every condition holds. A final failure ends the wait.
func (m *Manifest) Await(ctx context.Context, live wire.Object, conditions []Condition) error {
	if len(conditions) == 0 {
		return nil
	}
	inHand := true
	err := m.api.Collection.Clients.Wait(ctx, fmt.Sprintf("%q", m.ID), func(ctx context.Context) (bool, string, error) {
		if !inHand {
			fresh, err := m.call(ctx, m.request(http.MethodGet, nil, nil), rest.Rules{})
			if err != nil {
				return false, "", err
			}
			live = fresh
		}
		inHand = false
		if isStale(live.Object("status"), live) {
			return false, notSeenYet, nil
		}
		missing := m.firstUnmet(live, conditions)
		if failure := m.finalFailure(live); missing != "" && failure != "" {
			return false, "", fmt.Errorf("%q has ended without what wait_for asks for: %s", m.ID, failure)
		}
		return missing == "", missing, nil
	})
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%w%s", err, m.podTrouble(ctx, live))
	}
	return err
}

const notSeenYet = "its controller has not seen the change yet"

// isStale reports whether a status, or one of its conditions, is about an earlier spec.
func isStale(report, live wire.Object) bool {
	observed := report.Int("observedGeneration")
	return (observed != 0 || report.String("observedGeneration") == "0") && observed < live.Int("metadata.generation")
}

func describeCondition(condition wire.Object) string {
	parts := []string{condition.String("type") + " is " + condition.String("status"), condition.String("reason"), condition.String("message")}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

// firstUnmet says what the wait is still for, or is "".
func (m *Manifest) firstUnmet(live wire.Object, conditions []Condition) string {
	for _, want := range conditions {
		var have wire.Object
		var types []string
		for _, condition := range live.Objects("status.conditions") {
			if types = append(types, condition.String("type")); strings.EqualFold(condition.String("type"), want.Type) {
				have = condition
			}
		}
		switch {
		case have == nil && m.isReadyByRollout(want):
		case have == nil:
			return fmt.Sprintf("it has no condition %s among %v", want.Type, types)
		case isStale(have, live):
			return notSeenYet
		case !strings.EqualFold(have.String("status"), want.Status):
			return describeCondition(have)
		}
	}
	if slices.ContainsFunc(conditions, Condition.meansSuccess) {
		return m.pendingRollout(live)
	}
	return ""
}

// isReadyByRollout recognises a wait for a kind that reports no conditions, and is ready once it has rolled out.
func (m *Manifest) isReadyByRollout(want Condition) bool {
	asksReady := strings.EqualFold(want.Type, "Ready") || strings.EqualFold(want.Type, "Available")
	return asksReady && want.meansSuccess() && (m.is("apps", "StatefulSet") || m.is("apps", "DaemonSet"))
}

func (m *Manifest) is(group, kind string) bool { return m.ID.Group == group && m.ID.Kind == kind }

// pendingRollout says what remains of a rollout, or is "". A Deployment stays Available on its old pods, so a condition alone proves nothing.
func (m *Manifest) pendingRollout(live wire.Object) string {
	status := live.Object("status")
	wanted, total := live.Int("spec.replicas"), status.Int("replicas")
	updated, available := status.Int("updatedReplicas"), status.Int("availableReplicas")
	switch {
	case m.is("apps", "DaemonSet"):
		wanted, total = status.Int("desiredNumberScheduled"), status.Int("currentNumberScheduled")
		updated, available = status.Int("updatedNumberScheduled"), status.Int("numberAvailable")
	case m.is("apps", "Deployment"), m.is("apps", "StatefulSet"):
	case live.Holds("Reconciling"):
		return describeCondition(live.Condition("Reconciling"))
	default:
		return ""
	}
	// These settings leave some or all of the pods as they are.
	toUpdate := wanted - live.Int("spec.updateStrategy.rollingUpdate.partition")
	if live.Bool("spec.paused") || live.String("spec.updateStrategy.type") == "OnDelete" {
		toUpdate = 0
	}
	switch {
	case status["observedGeneration"] == nil:
		return notSeenYet
	case updated < toUpdate:
		return fmt.Sprintf("%d of %d pods are updated", updated, toUpdate)
	case total > wanted && !live.Bool("spec.paused"):
		return fmt.Sprintf("%d old pods are still running", total-wanted)
	case available < wanted:
		return fmt.Sprintf("%d of %d pods are available", available, wanted)
	}
	return ""
}

// finalFailure says why an object's controller will do no more for this spec, or is "".
func (m *Manifest) finalFailure(live wire.Object) string {
	// Stalled is the convention of kstatus, which Flux and many operators follow. Fleet sets it while it still retries.
	ends := []string{"Stalled"}
	switch phase := live.String("status.phase"); {
	case m.is("batch", "Job"):
		ends = []string{"Failed", "Complete"}
	case m.is("apps", "Deployment") && live.Condition("Progressing").String("reason") == "ProgressDeadlineExceeded":
		return describeCondition(live.Condition("Progressing"))
	case m.is("", "Pod") && (phase == "Failed" || phase == "Succeeded"):
		return strings.TrimSuffix("its phase is "+phase+": "+live.String("status.message"), ": ")
	case m.ID.Group == "fleet.cattle.io":
		return ""
	}
	for _, name := range ends {
		if condition := live.Condition(name); live.Holds(name) && !isStale(condition, live) {
			return describeCondition(condition)
		}
	}
	return ""
}

// podTrouble is a sentence on why one of an object's pods does not run, or is "". A workload's own status does not say.
func (m *Manifest) podTrouble(ctx context.Context, live wire.Object) string {
	var pods []wire.Object
	if labels := live.StringMap("spec.selector.matchLabels"); m.is("", "Pod") {
		pods = []wire.Object{live}
	} else if len(labels) > 0 && live.Object("spec.template") != nil {
		var terms []string
		for _, key := range slices.Sorted(maps.Keys(labels)) {
			terms = append(terms, key+"="+labels[key])
		}
		asking, cancel := context.WithTimeout(ctx, shared.AdviceTimeout)
		defer cancel()
		// Without the list there is only less advice.
		pods, _ = m.api.List(asking, shared.KubernetesType{APIVersion: "v1", Kind: "Pod", Plural: "pods", Namespaced: true}, m.ID.Namespace, url.Values{"labelSelector": {strings.Join(terms, ",")}})
	}
	for _, pod := range pods {
		if trouble := troubleOf(pod); trouble != "" && !shared.BeingDeleted(pod) {
			return fmt.Sprintf(". In the pod %q, %s", pod.String("metadata.name"), trouble)
		}
	}
	if live.Holds("ReplicaFailure") {
		return ". " + describeCondition(live.Condition("ReplicaFailure"))
	}
	return ""
}

func troubleOf(pod wire.Object) string {
	if scheduled := pod.Condition("PodScheduled"); scheduled.String("status") == "False" {
		return describeCondition(scheduled)
	}
	for _, container := range slices.Concat(pod.Objects("status.initContainerStatuses"), pod.Objects("status.containerStatuses")) {
		name, waiting := container.String("name"), container.Object("state.waiting")
		if waiting != nil {
			trouble := fmt.Sprintf("the container %q with the image %q is in %s: %s", name, container.String("image"), waiting.String("reason"), waiting.String("message"))
			return strings.TrimSuffix(trouble, ": ")
		}
		if code := container.Int("state.terminated.exitCode"); code != 0 {
			return fmt.Sprintf("the container %q exited with code %d", name, code)
		}
	}
	return ""
}
