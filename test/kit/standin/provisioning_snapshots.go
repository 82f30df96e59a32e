package standin

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	snapshotKind = "v1:rke.cattle.io.etcdsnapshot"
	// cleanupFinalizer holds a provisioning cluster for as long as an object names it (authprovisioningv2/cluster.go).
	cleanupFinalizer = "auth.cattle.io/capi-resources-cleanup"
)

// snapshotFile is a snapshot on a node or in S3, whether or not Rancher has a record of it.
type snapshotFile struct {
	name, recordID string
	record         object
	// spec is the provisioning cluster's spec at the time.
	spec object
	// due says that Rancher has yet to try to list the file, and listed that it has done so.
	due, listed bool
}

func registerSnapshots(w *world) {
	w.add(snapshotKind, rules{
		// The time is left out of what is stored, so that two servers can be compared.
		view: func(_ *call, _ *record, out object) {
			if file := child(out, "snapshotFile"); file != nil && file["createdAt"] == nil {
				file["createdAt"] = at(out, "metadata", "creationTimestamp")
			}
		},
		// A cluster's roles reach its records by name, until its deletion begins.
		allow: func(c *call, verb string, r *record) bool {
			reaches := func(snapshot *record) bool {
				cluster := c.clusterOfSnapshot(snapshot)
				return cluster != nil && !cluster.removing &&
					c.can(verb, c.kind.group, c.kind.resource, snapshot.name(), scope{cluster: text(cluster.obj, "status", "clusterName")})
			}
			return verb != "create" && (r != nil && reaches(r) || r == nil && c.id == "" && slices.ContainsFunc(c.all("local", snapshotKind), reaches) ||
				r == nil && c.get("local", snapshotKind, c.id) != nil && reaches(c.get("local", snapshotKind, c.id)))
		},
		removed: func(w *world, r *record) { w.releaseCluster(w.clusterOfSnapshot(r)) },
	})
	w.add(provisioningKind, rules{
		admit: admitRestore,
		removing: func(w *world, r *record) {
			w.dropAll(slices.DeleteFunc(w.snapshotsOf(r), func(snapshot *record) bool { return !ownedByMachine(snapshot) }))
			w.releaseCluster(r)
		},
		removed: func(w *world, r *record) { w.dropAll(w.snapshotsOf(r)) },
	})
}

func (w *world) clusterOfSnapshot(r *record) *record {
	return w.get("local", provisioningKind, text(r.obj, "metadata", "namespace")+"/"+text(r.obj, "spec", "clusterName"))
}

func (w *world) snapshotsOf(cluster *record) []*record {
	return slices.DeleteFunc(w.find("local", snapshotKind, "spec.clusterName", cluster.name()), func(snapshot *record) bool {
		return at(snapshot.obj, "metadata", "namespace") != at(cluster.obj, "metadata", "namespace")
	})
}

func ownedByMachine(snapshot *record) bool {
	return slices.ContainsFunc(children(snapshot.obj, "metadata", "ownerReferences"), func(owner object) bool { return owner["kind"] == "Machine" })
}

// releaseCluster takes the finalizer from a cluster that is being deleted, once no snapshot names it. The record
// of a snapshot in S3 belongs to the cluster itself, and so the two wait for each other.
func (w *world) releaseCluster(r *record) {
	if r != nil && r.removing && (!w.atLeast("2.15") || len(w.snapshotsOf(r)) == 0) {
		child(r.obj, "metadata")["finalizers"] = slices.DeleteFunc(r.finalizers(), func(name string) bool { return name == cleanupFinalizer })
		w.save(r)
	}
}

// admitRestore wants the snapshot's record only if the cluster's settings are to be restored from it.
func admitRestore(c *call, old, next object) *reply {
	request, namespace := child(next, "spec", "rkeConfig", "etcdSnapshotRestore"), text(next, "metadata", "namespace")
	changed := fmt.Sprint(request) != fmt.Sprint(child(old, "spec", "rkeConfig", "etcdSnapshotRestore"))
	if old != nil && changed && restoresSpec(request) && c.atLeast("2.15") && c.get("local", snapshotKind, namespace+"/"+text(request, "name")) == nil {
		return denied(provisioningResource, "etcd restore references missing snapshot %s in namespace %s", request["name"], namespace)
	}
	return nil
}

func restoresSpec(request object) bool {
	return text(request, "name") != "" && !slices.Contains([]string{"", "none"}, text(request, "restoreRKEConfig"))
}

// saveSnapshot is `etcd-snapshot save`, which succeeds even if its upload fails. An S3 endpoint that ends in ".invalid" refuses uploads.
func (ro *rollout) saveSnapshot(n *node) bool {
	// A real name ends in the time. A count lets two servers be compared.
	ro.snapshotsTaken++
	name, cluster := fmt.Sprint("on-demand-", n.name, "-", ro.snapshotsTaken), ro.owner.name()
	add := func(storage string, owner, file object) {
		file["name"] = name
		ro.files = append(ro.files, &snapshotFile{
			name: name, spec: clone(child(ro.owner.obj, "spec")), recordID: ro.owner.id + "-" + storage + "-" + name,
			record: object{
				"metadata": object{"labels": object{"rke.cattle.io/cluster-name": cluster}, "ownerReferences": []any{owner}},
				"spec":     object{"clusterName": cluster}, "snapshotFile": file, "status": object{"missing": false},
			},
		})
	}
	add("local", object{"kind": "Machine", "name": n.machineName()},
		object{"nodeName": n.name, "location": "file:///var/lib/rancher/snapshots/" + name, "size": 1 << 20, "status": "successful"})
	if s3 := child(ro.plane, "spec", "etcd", "s3"); s3 != nil {
		file := object{"nodeName": "s3", "location": "s3://" + text(s3, "bucket") + "/" + name, "s3": object{"bucket": s3["bucket"]}, "size": 1 << 20, "status": "successful"}
		if strings.HasSuffix(text(s3, "endpoint"), ".invalid") {
			file["status"], file["size"], file["message"] = "failed", 0, "failed to initialize S3 client: Access Denied."
		}
		add("s3", object{"kind": "Cluster", "name": cluster}, file)
	}
	ro.listSnapshots()
	return true
}

// listSnapshots is pkg/controllers/managementuser/snapshotbackpopulate. It lists a file a minute after it first
// sees it, and only while the planner is idle. On a real clock the minute is cut to three lags.
func (ro *rollout) listSnapshots() {
	delay := 3 * ro.options.Lag
	if ro.options.InMemory {
		delay = time.Minute
	}
	for _, file := range ro.files {
		if file.due || file.listed {
			continue
		}
		file.due = true
		ro.after(delay, func() {
			file.due = false
			if statusOf(child(ro.plane, "status"), "Ready") == "True" && !ro.owner.removing && !ro.owner.gone {
				file.listed = true
				ro.put("local", snapshotKind, file.recordID, file.record)
			}
		})
	}
}

// restorable returns the good file that a restore's name stands for: that of a record, or else one on the node.
func (ro *rollout) restorable(name string) *snapshotFile {
	id := text(ro.owner.obj, "metadata", "namespace") + "/" + name
	for _, file := range ro.files {
		onNode := file.name == name && at(file.record, "snapshotFile", "s3") == nil
		if (onNode || file.recordID == id && ro.get("local", snapshotKind, id) != nil) && text(file.record, "snapshotFile", "status") == "successful" {
			return file
		}
	}
	// A record that a test has stored stands for a file too.
	if r := ro.get("local", snapshotKind, id); r != nil && text(r.obj, "snapshotFile", "status") == "successful" {
		return &snapshotFile{spec: child(ro.owner.obj, "spec")}
	}
	return nil
}

// restoreSpec puts the snapshot's settings into the provisioning cluster, before the control plane hears of the restore.
func (ro *rollout) restoreSpec() {
	spec := child(ro.owner.obj, "spec")
	request := child(spec, "rkeConfig", "etcdSnapshotRestore")
	file := ro.restorable(text(request, "name"))
	if file == nil || !restoresSpec(request) || fmt.Sprint(request) == fmt.Sprint(child(ro.plane, "status", "etcdSnapshotRestore")) {
		return
	}
	restored := clone(spec)
	restored["kubernetesVersion"] = file.spec["kubernetesVersion"]
	for field := range strings.FieldsSeq("machineGlobalConfig machineSelectorConfig chartValues registries upgradeStrategy additionalManifest networking") {
		if rke := child(restored, "rkeConfig"); request["restoreRKEConfig"] == "all" {
			if rke[field] = normal(at(file.spec, "rkeConfig", field)); rke[field] == nil {
				delete(rke, field)
			}
		}
	}
	respec(ro.owner.obj, restored)
	child(ro.owner.obj, "status")["observedGeneration"] = at(ro.owner.obj, "metadata", "generation")
}
