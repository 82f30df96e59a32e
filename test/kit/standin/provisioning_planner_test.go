package standin

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"testing"
)

// planeState is a control plane, cut down to what a client goes by. testdata/planner has the successive states of a real one.
type planeState struct {
	Ready, Reconciled    string
	Applied, Initialized bool
	// Phase is that of the operation which the recording is about, once the planner has seen the request.
	Phase   string
	Message string
}

func recordedStates(t *testing.T, name string) (states []planeState) {
	t.Helper()
	data, err := os.ReadFile("testdata/planner/" + name + ".jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var state planeState
		if err := decoder.Decode(&state); err != nil {
			t.Fatal(err)
		}
		states = append(states, state)
	}
	return states
}

// plannerRun is a provisioning cluster whose control plane is looked at after every step of a controller.
type plannerRun struct {
	client
	// field is the operation whose phase is followed.
	field  string
	states []planeState
}

const plannedCluster, plannedPath = "fleet-default/shop", "/v1/provisioning.cattle.io.clusters"

func (run *plannerRun) look(w *world) {
	ro := w.rollouts[w.get("local", provisioningKind, plannedCluster)]
	status := child(ro.plane, "status")
	state := planeState{
		Ready: statusOf(status, "Ready"), Reconciled: statusOf(status, "Reconciled"), Message: text(conditionOf(status, "Ready"), "message"),
		Applied: bytes.Equal(encode(ro.plane["spec"], map[string][]string{}), encode(status["appliedSpec"], map[string][]string{})), Initialized: ro.initialized(),
	}
	if p := ro.phasesOf(run.field, ""); p.request != nil && !p.isNew() {
		state.Phase = p.current()
	}
	run.states = append(run.states, state)
}

// change merges a patch into the cluster's spec, and follows the planner until it rests.
func (run *plannerRun) change(patch object) {
	run.locked(run.look)
	cluster := run.want(200, "GET", plannedPath+"/"+plannedCluster, nil)
	mergePatch(child(cluster, "spec"), clone(patch))
	run.want(200, "PUT", plannedPath+"/"+plannedCluster, cluster)
	run.locked(func(w *world) {
		for len(w.steps) > 0 {
			w.runStep()
			run.look(w)
		}
	})
}

func (run *plannerRun) request(field string, request object) {
	run.field = field
	run.change(object{"rkeConfig": object{field: request}})
}

// The messages on the way depend on races between Rancher's controllers, so only the last is compared.
func TestPlannerFollowsItsRecordings(t *testing.T) {
	t.Parallel()
	once := object{"generation": 1}
	upgrade := object{"kubernetesVersion": "v1.34.3+rke2r1"}
	for name, play := range map[string]func(*plannerRun){
		"upgrade-custom": func(run *plannerRun) { run.change(upgrade) },
		"failed-plan": func(run *plannerRun) {
			config := run.want(201, "POST", "/v1/rke-machine-config.cattle.io.digitaloceanconfigs", object{"metadata": object{"namespace": "fleet-default", "name": "nc"}})
			pool := object{"name": "all", "quantity": 2, "workerRole": true, "machineConfigRef": object{"kind": config["kind"], "name": "nc"}}
			run.change(object{"rkeConfig": object{"machinePools": []any{pool}}})
			run.states = nil
			run.FailPlans(plannedCluster, "all-1: install .*traefik")
			run.change(object{"rkeConfig": object{"machineGlobalConfig": object{"disable": "traefik"}}})
			run.change(object{"rkeConfig": object{"machineGlobalConfig": nil}})
		},
		"snapshot-failed": func(run *plannerRun) {
			run.FailPlans(plannedCluster, "etcd-snapshot save")
			run.request("etcdSnapshotCreate", once)
		},
		"snapshot-s3-failed": func(run *plannerRun) {
			run.change(object{"rkeConfig": object{"etcd": object{"s3": object{"bucket": "b", "endpoint": "s3.invalid"}}}})
			run.states = nil
			run.request("etcdSnapshotCreate", once)
		},
		"restore-kubernetes-version": func(run *plannerRun) {
			run.request("etcdSnapshotCreate", once)
			run.change(upgrade)
			run.states = nil
			run.request("etcdSnapshotRestore", object{"name": "shop-local-on-demand-shop-node-1", "generation": 1, "restoreRKEConfig": "kubernetesVersion"})
			if version := text(run.want(200, "GET", plannedPath+"/"+plannedCluster, nil), "spec", "kubernetesVersion"); version != "v1.34.2+rke2r1" {
				run.t.Errorf("the version after the restore is %s", version)
			}
		},
		"restore-mistyped":     func(run *plannerRun) { run.request("etcdSnapshotRestore", object{"name": "typo", "generation": 1}) },
		"certificate-rotation": func(run *plannerRun) { run.request("rotateCertificates", once) },
		"certificate-rotation-failed": func(run *plannerRun) {
			run.request("rotateCertificates", object{"generation": 1, "services": []any{"k3s-server"}})
		},
		"key-rotation": func(run *plannerRun) { run.request("rotateEncryptionKeys", once) },
		"key-rotation-failed": func(run *plannerRun) {
			run.FailPlans(plannedCluster, "secrets-encrypt rotate")
			run.request("rotateEncryptionKeys", once)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run := &plannerRun{client: start(t, Options{})}
			run.want(201, "POST", plannedPath, object{
				"metadata": object{"namespace": "fleet-default", "name": "shop"}, "spec": object{"kubernetesVersion": "v1.34.2+rke2r1", "rkeConfig": object{}},
			})
			run.Settle()
			play(run)
			got, want := essentials(run.states), essentials(recordedStates(t, name))
			if !slices.Equal(got, want) {
				t.Errorf("the states are\n%+v\nand a real planner's were\n%+v", got, want)
			}
		})
	}
}

var machineName = regexp.MustCompile(`custom-\w+`)

// essentials drops every message but the last, and the states that differed in nothing else.
func essentials(states []planeState) []planeState {
	last := machineName.ReplaceAllString(states[len(states)-1].Message, "MACHINE")
	for i := range states {
		states[i].Message = ""
	}
	states = slices.Compact(states)
	states[len(states)-1].Message = last
	return states
}
