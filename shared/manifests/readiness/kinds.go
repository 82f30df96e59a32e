package readiness

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared/wire"
)

// The kinds that have rules of their own, as kindOf names them.
const (
	deployment  = "apps/Deployment"
	statefulSet = "apps/StatefulSet"
	daemonSet   = "apps/DaemonSet"
	job         = "batch/Job"
	pod         = "Pod"
	definition  = "apiextensions.k8s.io/CustomResourceDefinition"
)

func kindOf(live wire.Object) string {
	if group, _, grouped := strings.Cut(live.String("apiVersion"), "/"); grouped {
		return group + "/" + live.String("kind")
	}
	return live.String("kind")
}

// pendingRollout says what remains of a rollout, or is "".
// A Deployment stays Available on its old pods, so that condition alone proves nothing.
func pendingRollout(live wire.Object) string {
	status := live.Object("status")
	wanted, total := live.Int("spec.replicas"), status.Int("replicas")
	updated, available := status.Int("updatedReplicas"), status.Int("availableReplicas")
	switch kindOf(live) {
	case daemonSet:
		wanted, total = status.Int("desiredNumberScheduled"), status.Int("currentNumberScheduled")
		updated, available = status.Int("updatedNumberScheduled"), status.Int("numberAvailable")
	case deployment, statefulSet:
	default:
		if live.Holds("Reconciling") {
			return describe(live.Condition("Reconciling"))
		}
		return ""
	}
	// A partition, a pause and the strategy OnDelete leave some or all of the pods as they are.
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
func finalFailure(live wire.Object) string {
	// Stalled is the convention of kstatus, which Flux and many operators follow.
	endings := []string{"Stalled"}
	switch kind, phase := kindOf(live), live.String("status.phase"); {
	case kind == job:
		endings = []string{"Failed", "Complete"}
	case kind == deployment && live.Condition("Progressing").String("reason") == "ProgressDeadlineExceeded":
		return describe(live.Condition("Progressing"))
	case kind == definition && live.Condition("NamesAccepted").String("status") == "False":
		return describe(live.Condition("NamesAccepted"))
	case kind == pod && (phase == "Failed" || phase == "Succeeded"):
		return strings.TrimSuffix("its phase is "+phase+": "+live.String("status.message"), ": ")
	case strings.HasPrefix(kind, "fleet.cattle.io/"):
		// Fleet sets Stalled while it still retries.
		return ""
	}
	for _, name := range endings {
		if condition := live.Condition(name); live.Holds(name) && !isStale(condition, live) {
			return describe(condition)
		}
	}
	return ""
}

// Trouble is a sentence on why a workload's pods do not run, or is "". The workload's own status does not say.
func Trouble(workload wire.Object, pods []wire.Object) string {
	for _, pod := range pods {
		if trouble := troubleOfPod(pod); trouble != "" && pod.Get("metadata.deletionTimestamp") == nil {
			return fmt.Sprintf("In the pod %q, %s", pod.String("metadata.name"), trouble)
		}
	}
	if workload.Holds("ReplicaFailure") {
		return describe(workload.Condition("ReplicaFailure"))
	}
	return ""
}

func troubleOfPod(pod wire.Object) string {
	if scheduled := pod.Condition("PodScheduled"); scheduled.String("status") == "False" {
		return describe(scheduled)
	}
	containers := slices.Concat(pod.Objects("status.initContainerStatuses"), pod.Objects("status.containerStatuses"))
	for _, container := range containers {
		name := container.String("name")
		if waiting := container.Object("state.waiting"); waiting != nil {
			trouble := fmt.Sprintf("the container %q with the image %q is in %s: %s",
				name, container.String("image"), waiting.String("reason"), waiting.String("message"))
			return strings.TrimSuffix(trouble, ": ")
		}
		if code := container.Int("state.terminated.exitCode"); code != 0 {
			return fmt.Sprintf("the container %q exited with code %d", name, code)
		}
	}
	return ""
}
