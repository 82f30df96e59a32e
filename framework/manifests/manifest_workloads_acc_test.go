package manifests_test

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

const workload = `apiVersion: apps/v1
kind: Deployment
metadata: {name: NAME}
spec:
  replicas: 1
  selector: {matchLabels: {app: NAME}}
  template:
    metadata: {labels: {app: NAME}}
    spec:
      terminationGracePeriodSeconds: 0
      containers: [{name: web, image: "registry.k8s.io/pause:3.9"}]
`

func TestAccManifestWaitsForTheRollout(t *testing.T) {
	s := inDownstream(t)
	instance, available := s.resource(), values{"condition": "Available"}
	instance.Apply(s.config(workload, "wait_for", available))

	// The old pod keeps the Deployment available.
	broken := edited(workload, "registry.k8s.io/pause", "localhost/missing") + "  progressDeadlineSeconds: 2\n"
	failure := instance.TryApply(s.config(broken, "wait_for", available)).Errors()
	acctest.Contains(t, failure, "has ended", "ProgressDeadlineExceeded")

	instance.Apply(s.config(edited(workload, "3.9", "3.10"), "wait_for", available))
	status := s.live(instance).Object("status")
	acctest.Equal(t, "the pods: all, updated and available", []any{status["replicas"], status["updatedReplicas"], status["availableReplicas"]}, []int{1, 1, 1})
}

func TestAccManifestNamesThePodThatDoesNotStart(t *testing.T) {
	s := inDownstream(t)
	instance, available := s.resource(), values{"condition": "Available"}
	instance.Apply(s.config(workload))
	broken := s.config(edited(workload, "registry.k8s.io/pause", "localhost/missing"), "wait_for", available, "timeouts.update", "1s")
	s.Eventually("an error that names the image", func() bool {
		failure := instance.TryApply(broken).Errors()
		acctest.Contains(t, failure, "timed out")
		return strings.Contains(failure, "In the pod") && strings.Contains(failure, "localhost/missing")
	})
}

func TestAccManifestWaitsForAStatefulSet(t *testing.T) {
	s := inDownstream(t)
	instance := s.resource()
	instance.Apply(s.config(edited(workload, "Deployment", "StatefulSet"), "wait_for.condition", "Ready"))
	acctest.Equal(t, "the available pods", s.live(instance).Get("status.availableReplicas"), 1)
}

func TestAccManifestOfAJobThatFails(t *testing.T) {
	s := inDownstream(t)
	job := `apiVersion: batch/v1
kind: Job
metadata: {name: NAME}
spec:
  activeDeadlineSeconds: 1
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: run, image: "localhost/missing:1"}]}}
`
	instance := s.resource()
	acctest.Contains(t, instance.TryApply(s.config(job, "wait_for.condition", "Complete")).Errors(), "has ended", "DeadlineExceeded", "longer than specified deadline")
	acctest.Equal(t, "whether it is tainted", instance.Tainted, true)
}

func TestAccManifestChangesItsStrategy(t *testing.T) {
	for kind, c := range map[string]struct{ field, other string }{"Deployment": {"strategy", "Recreate"}, "StatefulSet": {"updateStrategy", "OnDelete"}} {
		t.Run(kind, func(t *testing.T) {
			s := inDownstream(t)
			instance, text := s.resource(), edited(workload, "Deployment", kind, "replicas: 1", "replicas: 0")
			for _, step := range []struct{ more, want string }{
				{"", "RollingUpdate"},
				{"  " + c.field + ": {type: " + c.other + "}", c.other},
				{"", "RollingUpdate"},
				{"  " + c.field + ": {type: " + c.other + ", rollingUpdate: null}", c.other},
			} {
				config := s.config(text + step.more)
				acctest.Equal(t, "the warnings", instance.Apply(config).Warnings(), "")
				instance.Converged(config)
				acctest.Equal(t, "the strategy", s.live(instance).Get("spec."+c.field+".type"), step.want)
			}
		})
	}
}
