package standin

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// No container runs here. A pod is taken to start, unless its image cannot be pulled: one whose name has "missing" in it.

func registerKubernetesWorkloads(w *world) {
	controlled := func(validate func(c *call, old, next object) *reply, control func(*world, *record)) rules {
		start := func(c *call, r *record) { c.later(r, func() { control(c.world, r) }) }
		return rules{
			validate: validate, created: start, updated: func(c *call, r *record, _ object) { start(c, r) },
			removed: func(w *world, r *record) { w.drop(w.get(r.cluster, "v1:pod", r.id+"-0")) },
		}
	}
	w.add("v1:apps.deployment", controlled(validateDeployment, (*world).rollOutDeployment))
	w.add(w.defineV1(attributes{Group: "apps", Version: "v1", Kind: "StatefulSet", Resource: "statefulsets", Namespaced: true}),
		controlled(validateStatefulSet, (*world).rollOutStatefulSet))
	w.add(w.defineV1(attributes{Group: "batch", Version: "v1", Kind: "Job", Resource: "jobs", Namespaced: true}), controlled(validateJob, (*world).runJob))
	w.defineV1(attributes{Group: "batch", Version: "v1", Kind: "CronJob", Resource: "cronjobs", Namespaced: true})
}

// defaultWorkload fills in what the kinds with a pod template share.
func defaultWorkload(old, next object) {
	for _, container := range children(next, "spec", "template", "spec", "containers") {
		container["imagePullPolicy"] = cmp.Or(text(container, "imagePullPolicy"), "IfNotPresent")
		defaultProtocols(container)
		// A quantity is stored in its canonical form.
		for _, amounts := range []object{child(container, "resources", "limits"), child(container, "resources", "requests")} {
			if cores, err := strconv.ParseFloat(scalarText(amounts["cpu"]), 64); err == nil {
				amounts["cpu"] = strings.TrimSuffix(fmt.Sprint(int(cores*1000), "m"), "000m")
			}
		}
	}
	if old == nil {
		child(next, "metadata")["generation"] = 1
	}
}

// defaultStrategy reports whether a strategy is valid: only a rolling update may have that one's settings.
func defaultStrategy(strategy, rollingUpdate object) bool {
	if strategy["type"] = cmp.Or(text(strategy, "type"), "RollingUpdate"); strategy["type"] != "RollingUpdate" {
		return strategy["rollingUpdate"] == nil
	}
	if strategy["rollingUpdate"] == nil {
		strategy["rollingUpdate"] = rollingUpdate
	}
	return true
}

func validateReplicated(c *call, old, next object) *reply {
	spec := ensure(next, "spec")
	if old != nil && !reflect.DeepEqual(at(old, "spec", "selector"), spec["selector"]) {
		return c.invalid(text(next, "metadata", "name"), "spec.selector: Invalid value: field is immutable")
	}
	for key, value := range child(spec, "selector", "matchLabels") {
		if labels := child(spec, "template", "metadata", "labels"); labels != nil && labels[key] != value {
			return c.invalid(text(next, "metadata", "name"), "spec.template.metadata.labels: Invalid value: `selector` does not match template `labels`")
		}
	}
	for name, value := range (object{"replicas": 1, "revisionHistoryLimit": 10}) {
		if spec[name] == nil {
			spec[name] = value
		}
	}
	defaultWorkload(old, next)
	return nil
}

func validateDeployment(c *call, old, next object) *reply {
	if !defaultStrategy(ensure(next, "spec", "strategy"), object{"maxSurge": "25%", "maxUnavailable": "25%"}) {
		return c.invalid(text(next, "metadata", "name"), "spec.strategy.rollingUpdate: Forbidden: may not be specified when strategy `type` is 'Recreate'")
	}
	return validateReplicated(c, old, next)
}

func validateStatefulSet(c *call, old, next object) *reply {
	if !defaultStrategy(ensure(next, "spec", "updateStrategy"), object{"partition": 0}) {
		return c.invalid(text(next, "metadata", "name"), `spec.updateStrategy.rollingUpdate: Invalid value: {"Partition":0}: only allowed for updateStrategy 'RollingUpdate'`)
	}
	return validateReplicated(c, old, next)
}

func validateJob(c *call, old, next object) *reply {
	defaultWorkload(old, next)
	if template := normal(at(next, "spec", "template")); old != nil && !reflect.DeepEqual(at(old, "spec", "template"), template) {
		return c.invalid(text(next, "metadata", "name"), "spec.template: Invalid value: %s: field is immutable", mustEncode(template))
	}
	if ensure(next, "spec")["selector"] == nil {
		selector := object{"batch.kubernetes.io/job-name": text(next, "metadata", "name")}
		child(next, "spec")["selector"] = object{"matchLabels": selector}
	}
	return nil
}

// startPods reports whether a workload's pods start. Only a pod that does not is stored.
func (w *world) startPods(r *record) bool {
	for _, container := range children(r.obj, "spec", "template", "spec", "containers") {
		if image := text(container, "image"); strings.Contains(image, "missing") {
			waiting := object{"reason": "ImagePullBackOff", "message": fmt.Sprintf("Back-off pulling image %q", image)}
			w.put(r.cluster, "v1:pod", r.id+"-0", object{
				"metadata": object{"labels": at(r.obj, "spec", "selector", "matchLabels")},
				"status":   object{"phase": "Pending", "containerStatuses": []any{object{"name": container["name"], "image": image, "state": object{"waiting": waiting}}}},
			})
			return false
		}
	}
	w.drop(w.get(r.cluster, "v1:pod", r.id+"-0"))
	return true
}

func (w *world) explainCondition(r *record, name, status, reason, message string) {
	condition := setCondition(ensure(r.obj, "status"), name, status, w.timestamp())
	condition["reason"], condition["message"] = reason, message
}

// atDeadline runs a change some seconds from now, unless the object's spec has changed by then. Zero is never.
func (w *world) atDeadline(r *record, seconds int64, change func()) {
	generation := number(r.obj, "metadata", "generation")
	if seconds > 0 {
		w.after(time.Duration(seconds)*time.Second, func() {
			if !r.gone && number(r.obj, "metadata", "generation") == generation {
				change()
				w.save(r)
			}
		})
	}
}

// rollOutDeployment keeps the old pods, and so stays Available, while the new ones do not start.
func (w *world) rollOutDeployment(r *record) {
	status, wanted := ensure(r.obj, "status"), number(r.obj, "spec", "replicas")
	status["observedGeneration"] = number(r.obj, "metadata", "generation")
	if wanted == 0 || w.startPods(r) {
		status["replicas"], status["updatedReplicas"], status["availableReplicas"] = wanted, wanted, wanted
	} else {
		status["replicas"], status["updatedReplicas"] = number(status, "availableReplicas")+1, 1
		w.atDeadline(r, number(r.obj, "spec", "progressDeadlineSeconds"), func() {
			w.explainCondition(r, "Progressing", "False", "ProgressDeadlineExceeded", fmt.Sprintf("ReplicaSet %q has timed out progressing.", r.name()))
		})
	}
	status["readyReplicas"] = number(status, "availableReplicas")
	if number(status, "availableReplicas") >= wanted {
		w.explainCondition(r, "Available", "True", "MinimumReplicasAvailable", "Deployment has minimum availability.")
	} else {
		w.explainCondition(r, "Available", "False", "MinimumReplicasUnavailable", "Deployment does not have minimum availability.")
	}
	if number(status, "replicas") == wanted && number(status, "availableReplicas") == wanted {
		w.explainCondition(r, "Progressing", "True", "NewReplicaSetAvailable", fmt.Sprintf("ReplicaSet %q has successfully progressed.", r.name()))
	} else {
		w.explainCondition(r, "Progressing", "True", "ReplicaSetUpdated", fmt.Sprintf("ReplicaSet %q is progressing.", r.name()))
	}
}

// rollOutStatefulSet replaces one pod at a time, and reports no condition.
func (w *world) rollOutStatefulSet(r *record) {
	status, wanted := ensure(r.obj, "status"), number(r.obj, "spec", "replicas")
	status["observedGeneration"], status["replicas"] = number(r.obj, "metadata", "generation"), wanted
	if wanted == 0 || w.startPods(r) {
		status["updatedReplicas"], status["availableReplicas"] = wanted, wanted
	} else {
		status["updatedReplicas"], status["availableReplicas"] = 1, min(wanted-1, number(status, "availableReplicas"))
	}
	status["readyReplicas"], status["currentReplicas"] = status["availableReplicas"], status["availableReplicas"]
}

func (w *world) runJob(r *record) {
	if w.startPods(r) {
		w.explainCondition(r, "Complete", "True", "CompletionsReached", "Reached expected number of succeeded pods")
		w.endJob(r, "Completed", "Job completed")
		return
	}
	w.atDeadline(r, number(r.obj, "spec", "activeDeadlineSeconds"), func() {
		const message = "Job was active longer than specified deadline"
		w.explainCondition(r, "Failed", "True", "DeadlineExceeded", message)
		w.endJob(r, "DeadlineExceeded", message)
	})
}

// endJob deletes a Job that has a time to live, and leaves the event by which alone its outcome can then be told.
func (w *world) endJob(r *record, reason, message string) {
	if at(r.obj, "spec", "ttlSecondsAfterFinished") == nil {
		return
	}
	uid := text(r.obj, "metadata", "uid")
	w.put(r.cluster, "v1:event", r.id+"."+uid, object{"reason": reason, "message": message, "involvedObject": object{"kind": "Job", "uid": uid}})
	w.after(time.Duration(number(r.obj, "spec", "ttlSecondsAfterFinished"))*time.Second, func() { w.drop(r) })
}
