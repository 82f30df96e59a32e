package standin

import (
	"crypto/sha1"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

var helmRecordID = regexp.MustCompile(`^(.+/)sh\.helm\.release\.v1\.(.+)\.v(\d+)$`)

// runHelm is one command of an operation, as pkg/action/upgrade.go and pkg/kube/client.go of Helm 4 have it.
// Helm records a revision as pending and then as ended, and the app follows each record by a moment.
func (c *call) runHelm(command, repo, namespace string, input, entry object) (problem string) {
	var last object
	if r := c.get(c.cluster, appKind, namespace+"/"+text(entry, "releaseName")); r != nil {
		last = r.obj
	}
	method, description := "csa", "Install complete"
	if c.atLeast("2.15") && input["serverSide"] != false && (last == nil || text(last, "status", "_applyMethod") == "ssa") {
		method = "ssa"
	}
	switch {
	case last != nil && command == "install":
		return "cannot reuse a name that is still in use"
	case strings.HasPrefix(text(last, "spec", "info", "status"), "pending-"):
		return "another operation (install/upgrade/rollback) is in progress"
	case flag(entry, "values", "failInstall"):
		problem = "execution error: failInstall is set"
	case last != nil && flag(input, "force") && (method == "ssa" || flag(input, "takeOwnership") && c.atLeast("2.15")):
		problem = "invalid operation: cannot use server-side apply and force replace together"
	case neverReady(input, entry):
		problem = fmt.Sprintf("resource Deployment/%s/%s not ready. status: InProgress, message: Available: 0/1\ncontext deadline exceeded", namespace, entry["releaseName"])
	case last != nil && entry["chartName"] == "plat-job":
		problem = jobChange(child(last, "status", "_values"), child(entry, "values"))
	case entry["chartName"] == "plat-web":
		problem = c.applyDeployment(namespace+"/"+text(entry, "releaseName"), method == "ssa" && !flag(input, "takeOwnership"))
	}
	if last != nil {
		description = "Upgrade complete"
	}
	summary := object{"state": "deployed"}
	if problem != "" {
		summary = object{"state": "failed", "error": true}
	}
	// The recordings' own failure, failInstall, leaves the description alone.
	if problem != "" && !flag(entry, "values", "failInstall") {
		description = fmt.Sprintf("Release %q failed: %s", entry["releaseName"], problem)
	}
	c.after(c.options.Lag, func() {
		if r := c.mirrorRelease(c.cluster, repo, namespace, entry); r != nil {
			c.later(r, func() {
				maps.Copy(child(r.obj, "spec", "info"), object{"status": summary["state"], "description": description})
				maps.Copy(child(r.obj, "status"), object{"observedGeneration": number(r.obj, "spec", "version"), "summary": summary, "_applyMethod": method})
			})
		}
	})
	return problem
}

// applyDeployment stores the Deployment of the chart plat-web, which has one replica. Server-side apply refuses to undo a scaling.
func (c *call) applyDeployment(id string, refusesConflicts bool) (problem string) {
	if live := c.get(c.cluster, "v1:apps.deployment", id); live != nil && number(live.obj, "spec", "replicas") != 1 && refusesConflicts {
		return fmt.Sprintf(`conflict occurred while applying object %s apps/v1, Kind=Deployment: Apply failed with 1 conflict: conflict with "kubectl" using apps/v1: .spec.replicas`, id)
	}
	c.put(c.cluster, "v1:apps.deployment", id, object{"metadata": object{}, "spec": object{"replicas": 1}})
	return ""
}

// mirrorRelease makes an app show its release's next revision, as pending. Labels and annotations that others gave it stay.
func (w *world) mirrorRelease(cluster, repo, namespace string, entry object) *record {
	name := text(entry, "releaseName")
	if w.get(cluster, "namespace", namespace) == nil {
		return nil
	}
	r, status := w.get(cluster, appKind, namespace+"/"+name), "pending-upgrade"
	if r == nil {
		r, status = w.put(cluster, appKind, namespace+"/"+name, object{}), "pending-install"
	}
	revision, chart := number(r.obj, "spec", "version")+1, clone(child(entry, "chart"))
	for key, value := range child(entry, "annotations") {
		ensure(chart, "annotations")[key] = value
	}
	secret, metadata := fmt.Sprintf("sh.helm.release.v1.%s.v%d", name, revision), child(r.obj, "metadata")
	metadata["generation"] = revision
	metadata["ownerReferences"] = []object{{"apiVersion": "v1", "blockOwnerDeletion": false, "controller": true, "kind": "Secret", "name": secret, "uid": newUUID()}}
	maps.Copy(ensure(metadata, "labels"), object{
		"catalog.cattle.io/cluster-repo-name": repo, "objectset.rio.cattle.io/hash": fmt.Sprintf("%x", sha1.Sum([]byte(secret))),
	})
	maps.Copy(ensure(metadata, "annotations"), object{
		"objectset.rio.cattle.io/applied": fmt.Sprintf("H4sI%x", secret), "objectset.rio.cattle.io/id": "helm-app",
		"objectset.rio.cattle.io/owner-gvk": "/v1, Kind=Secret", "objectset.rio.cattle.io/owner-name": secret, "objectset.rio.cattle.io/owner-namespace": namespace,
	})
	r.obj["spec"] = object{
		"name": name, "namespace": namespace, "version": revision, "helmVersion": 4, "chart": object{"metadata": chart},
		"info":      object{"firstDeployed": metadata["creationTimestamp"], "lastDeployed": w.timestamp(), "status": status},
		"resources": []object{{"apiVersion": "v1", "kind": "ConfigMap", "name": name, "namespace": namespace}},
	}
	// The summary is another handler's, and trails: see appStatus in pkg/controllers/dashboard/helm/apps.go.
	ensure(r.obj, "status")["_values"] = entry["values"]
	w.save(r)
	return r
}

// UpgradeElsewhere is a `helm upgrade` from outside Rancher. It gives the release of an app, whose key is one of
// Objects, a new revision with changed values.
func (s *Server) UpgradeElsewhere(key string, change func(values map[string]any)) {
	s.locked(func(w *world) {
		app := w.records[key]
		values := clone(child(app.obj, "status", "_values"))
		change(values)
		entry := object{"releaseName": app.name(), "chart": at(app.obj, "spec", "chart", "metadata"), "values": values}
		repo := text(app.obj, "metadata", "labels", "catalog.cattle.io/cluster-repo-name")
		w.mirrorRelease(app.cluster, repo, text(app.obj, "metadata", "namespace"), entry)
		child(app.obj, "spec", "info")["status"] = "deployed"
		w.save(app)
	})
}

// serveHelmRecord shows the secret in which Helm keeps an app's newest revision. v1 leaves the release
// out unless it is asked for, and then decodes it: see HandleHelmData in steve's pkg/resources/formatters/formatter.go.
func serveHelmRecord(c *call) *reply {
	match := helmRecordID.FindStringSubmatch(c.id)
	if match == nil || c.method != http.MethodGet {
		return nil
	}
	app := c.get(c.cluster, appKind, match[1]+match[2])
	if app == nil || strconv.FormatInt(number(app.obj, "spec", "version"), 10) != match[3] || !c.permitted("get", c.id, nil) {
		return nil
	}
	namespace, name := c.kind.split(c.id)
	secret := object{"apiVersion": "v1", "kind": "Secret", "_type": "helm.sh/release.v1", "data": object{}, "metadata": object{
		"namespace": namespace, "name": name,
		"labels": object{"owner": "helm", "name": match[2], "version": match[3], "status": at(app.obj, "spec", "info", "status")},
	}}
	if c.query.Get("includeHelmData") == "true" {
		child(secret, "data")["release"] = object{
			"name": match[2], "namespace": namespace, "version": at(app.obj, "spec", "version"),
			"info": clone(child(app.obj, "spec", "info")), "chart": clone(child(app.obj, "spec", "chart")), "config": clone(child(app.obj, "status", "_values")),
		}
	}
	return respond(http.StatusOK, c.dressV1(c.kind, app, c.id, secret))
}
