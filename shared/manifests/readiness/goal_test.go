package readiness_test

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"terraform-provider-rancher2/shared/manifests/fieldpath"
	"terraform-provider-rancher2/shared/manifests/readiness"
	"terraform-provider-rancher2/shared/wire"
)

// verdict gives parts of the two texts. An empty part stands for an empty text.
type verdict struct{ apiVersion, kind, fields, pending, failure string }

func parse(t *testing.T, text string) (o wire.Object) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &o); err != nil {
		t.Fatal(err)
	}
	return o
}

func judge(t *testing.T, goal readiness.Goal, cases []verdict) {
	t.Helper()
	t.Parallel()
	for _, c := range cases {
		got := goal.Judge(parse(t, "{apiVersion: "+c.apiVersion+", kind: "+c.kind+", metadata: {generation: 2}, "+c.fields+"}"))
		for _, pair := range [][2]string{{got.Pending, c.pending}, {got.Failure, c.failure}} {
			if !strings.Contains(pair[0], pair[1]) || pair[1] == "" && pair[0] != "" {
				t.Errorf("%+v gives %+v", c, got)
			}
		}
	}
}

const (
	daemons = "status: {observedGeneration: 2, desiredNumberScheduled: 3, currentNumberScheduled: 3, "
	custom  = "example.test/v1"
)

func TestAWaitForACondition(t *testing.T) {
	judge(t, readiness.Goal{Conditions: []readiness.Condition{{Type: "Ready", Status: "True"}}}, []verdict{
		{"apps/v1", "DaemonSet", daemons + "updatedNumberScheduled: 1, numberAvailable: 3}", "1 of 3 pods are updated", ""},
		{"apps/v1", "DaemonSet", daemons + "updatedNumberScheduled: 3, numberAvailable: 2}", "2 of 3 pods are available", ""},
		{"apps/v1", "DaemonSet", daemons + "updatedNumberScheduled: 3, numberAvailable: 3}", "", ""},
		{"apps/v1", "DaemonSet", "", "has not seen the change", ""},
		{"v1", "Pod", "status: {phase: Failed, message: evicted}", "no condition Ready", "its phase is Failed: evicted"},
		{"v1", "Pod", "status: {phase: Pending, conditions: [{type: Ready, status: 'False'}]}", "Ready is False", ""},
		{custom, "Web", "status: {conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}", "has not seen the change", ""},
		{custom, "Web", "status: {conditions: [{type: Ready, status: 'True'}, {type: Reconciling, status: 'True'}]}", "Reconciling is True", ""},
		{custom, "Web", "status: {conditions: [{type: Stalled, status: 'True', reason: BadURL}]}", "no condition Ready", "Stalled is True: BadURL"},
		{custom, "Web", "status: {conditions: [{type: Stalled, status: 'True', observedGeneration: 1}]}", "no condition Ready", ""},
		{"fleet.cattle.io/v1alpha1", "GitRepo", "status: {conditions: [{type: Stalled, status: 'True'}]}", "no condition Ready", ""},
	})
}

func TestAWaitForReady(t *testing.T) {
	const rolledOut = "status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1, "
	const definitions, definition = "apiextensions.k8s.io/v1", "CustomResourceDefinition"
	judge(t, readiness.Goal{Ready: true}, []verdict{
		{"v1", "ConfigMap", "", "", ""},
		{"apps/v1", "Deployment", "spec: {replicas: 0}", "has not seen the change", ""},
		{"apps/v1", "Deployment", "spec: {replicas: 1}, " + rolledOut + "}", "not Available", ""},
		{"apps/v1", "Deployment", "spec: {replicas: 1}, " + rolledOut + "conditions: [{type: Available, status: 'True'}]}", "", ""},
		{"apps/v1", "Deployment", "spec: {replicas: 1, paused: true, progressDeadlineSeconds: 9}, " + rolledOut + "}", "", ""},
		{"apps/v1", "StatefulSet", "spec: {replicas: 1}, " + rolledOut + "currentReplicas: 1, updateRevision: b}", "revision", ""},
		{"apps/v1", "StatefulSet", "spec: {replicas: 1}, " + rolledOut + "currentReplicas: 1}", "", ""},
		{"apps/v1", "DaemonSet", daemons + "updatedNumberScheduled: 3, numberAvailable: 3, numberReady: 3}", "", ""},
		{"batch/v1", "Job", "status: {startTime: now, active: 1}", "has not completed", ""},
		{"batch/v1", "Job", "spec: {suspend: true}", "", ""},
		{"batch/v1", "Job", "status: {conditions: [{type: Complete, status: 'True'}]}", "", ""},
		{"batch/v1", "Job", "status: {conditions: [{type: Failed, status: 'True', reason: Late}]}", "has not completed", "Late"},
		{"v1", "Pod", "status: {phase: Failed}", "has failed", "its phase is Failed"},
		{"v1", "Pod", "status: {phase: Succeeded, conditions: [{type: Ready, status: 'False'}]}", "", ""},
		{"v1", "PersistentVolumeClaim", "status: {phase: Pending}", "not Bound", ""},
		{"v1", "PersistentVolumeClaim", "status: {phase: Bound}", "", ""},
		{definitions, definition, "", "Install in progress", ""},
		{definitions, definition, "status: {conditions: [{type: NamesAccepted, status: 'False', message: taken}]}", "taken", "taken"},
		{custom, "Web", "", "", ""},
		{custom, "Web", "status: {observedGeneration: 1}", "has not seen the change", ""},
		{custom, "Web", "status: {observedGeneration: '2', conditions: {odd: true}}", "", ""},
		{custom, "Web", "status: {conditions: [{type: Ready, status: 'False', message: no issuer}]}", "no issuer", ""},
		{custom, "Web", "status: {conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}", "has not seen the change", ""},
	})
}

func TestAWaitForFields(t *testing.T) {
	address, _ := fieldpath.Parse("status.ingress[*].ip")
	phase, _ := fieldpath.Parse("status.phase")
	judge(t, readiness.Goal{Fields: []readiness.Field{{Path: address}, {Path: phase, Value: "Up"}}}, []verdict{
		{custom, "Web", "status: {ingress: [{ip: ''}]}", "status.ingress[*].ip has no value yet", ""},
		{custom, "Web", "status: {ingress: [{ip: a}], phase: Down}", `status.phase is "Down", and not "Up"`, ""},
		{custom, "Web", "status: {ingress: [{}, {ip: a}], phase: Up}", "", ""},
	})
}

func TestWhichKindsReportReady(t *testing.T) {
	t.Parallel()
	definition := parse(t, `spec:
  versions:
  - {name: v1, additionalPrinterColumns: [{jsonPath: '.status.conditions[?(@.type == "Ready")].status'}]}
  - {name: v2, additionalPrinterColumns: [{jsonPath: .status.readyReplicas}]}`)
	if !readiness.ReportsReady(definition, "v1") || readiness.ReportsReady(definition, "v2") {
		t.Error("only v1 prints a Ready condition")
	}
}
