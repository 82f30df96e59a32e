package standin

import (
	"fmt"
	"reflect"
	"strings"
)

const (
	snapshotKind = "v1:rke.cattle.io.etcdsnapshot"
	// forceDeploy is read, and set to "false" afterwards, by pkg/controllers/management/clusterdeploy.
	forceDeploy = "io.cattle.agent.force.deploy"
)

func registerOperations(w *world) {
	w.add("cluster", rules{watch: func(w *world, r *record) {
		if at(r.obj, "annotations", forceDeploy) == "true" && r.id != "local" && w.connected(r.id) {
			w.later(r, func() { child(r.obj, "annotations")[forceDeploy] = "false" })
		}
	}})
	// The time is left out of what is stored, so that two servers can be compared.
	w.add(snapshotKind, rules{view: func(_ *call, _ *record, out object) {
		if file := child(out, "snapshotFile"); file != nil && file["createdAt"] == nil {
			file["createdAt"] = at(out, "metadata", "creationTimestamp")
		}
	}})
	w.add(provisioningKind, rules{removed: func(w *world, r *record) {
		for _, snapshot := range w.find("local", snapshotKind, "spec.clusterName", r.name()) {
			if at(snapshot.obj, "metadata", "namespace") == at(r.obj, "metadata", "namespace") {
				w.drop(snapshot)
			}
		}
	}})
}

// runOperations follows etcdcreate.go, certificaterotation.go and encryptionkeyrotation.go in pkg/capr/planner. Each starts when
// the spec asks for anything other than what the status has, and until then the status is that of the last one.
func (w *world) runOperations(r *record, ro *rollout) {
	spec, status := child(ro.plane, "spec"), child(ro.plane, "status")
	if w.atLeast("2.14") {
		status["initialization"] = object{"controlPlaneInitialized": true}
	} else {
		status["initialized"] = true
	}
	run := func(field string, finish func(), phases ...string) {
		request := spec[field]
		if request == nil {
			delete(status, field)
			delete(status, field+"Phase")
		} else if !reflect.DeepEqual(request, status[field]) {
			var steps []func()
			for _, phase := range phases[1:] {
				steps = append(steps, func() { status[field+"Phase"] = phase })
			}
			status[field], status[field+"Phase"] = request, phases[0]
			w.inTurn(r, append(steps, finish)...)
		}
	}
	// An S3 endpoint that ends in ".invalid" cannot be reached.
	if strings.HasSuffix(text(spec, "etcd", "s3", "endpoint"), ".invalid") {
		run("etcdSnapshotCreate", func() {}, "Started", "Failed")
	} else {
		run("etcdSnapshotCreate", func() { w.putSnapshot(r, number(spec, "etcdSnapshotCreate", "generation")) }, "Started", "RestartCluster", "Finished")
	}
	// K3s encrypts secrets only when told to.
	if strings.Contains(text(spec, "kubernetesVersion"), "k3s") && !flag(spec, "machineGlobalConfig", "secrets-encryption") {
		run("rotateEncryptionKeys", func() {}, "Prepare", "Failed")
	} else {
		run("rotateEncryptionKeys", func() {}, "Prepare", "PostPrepareRestart", "Rotate", "PostRotateRestart", "Reencrypt", "PostReencryptRestart", "Done")
	}
	if generation := at(spec, "rotateCertificates", "generation"); generation != nil && generation != status["certificateRotationGeneration"] {
		w.later(r, func() { status["certificateRotationGeneration"] = generation })
	}
}

// putSnapshot is pkg/controllers/managementuser/snapshotbackpopulate, which reports a snapshot some time after it was taken.
func (w *world) putSnapshot(r *record, generation int64) {
	file := fmt.Sprint("on-demand-node-", generation)
	w.put("local", snapshotKind, r.id+"-"+file+"-local", object{
		"metadata":     object{"labels": object{"rke.cattle.io/cluster-name": r.name()}},
		"spec":         object{"clusterName": r.name()},
		"snapshotFile": object{"name": file, "nodeName": "node", "location": "file:///var/lib/rancher/snapshots/" + file, "size": 1 << 20, "status": "successful"},
		"status":       object{"missing": false},
	})
}
