package standin

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

func sourceLabel(source *kind) string {
	if source.name == helmOpKind {
		return "fleet.cattle.io/fleet-helm-name"
	}
	return "fleet.cattle.io/repo-name"
}

func (w *world) bundlesOf(source *record) []*record {
	return slices.DeleteFunc(w.find("local", bundleKind, "metadata.namespace", text(source.obj, "metadata", "namespace")), func(bundle *record) bool {
		return at(bundle.obj, "metadata", "labels", sourceLabel(source.kind)) != source.name()
	})
}

// putBundle writes a source's bundle. Its status stays as it was for a lag, and its clusters take another.
func (w *world) putBundle(source *record, name string, labels, spec object) {
	id := text(source.obj, "metadata", "namespace") + "/" + name
	bundle := w.get("local", bundleKind, id)
	if bundle == nil {
		bundle = w.put("local", bundleKind, id, object{"metadata": object{"generation": 0}})
	}
	labels[sourceLabel(source.kind)], child(bundle.obj, "metadata")["labels"] = source.name(), labels
	maps.DeleteFunc(spec, func(_ string, value any) bool { return value == nil })
	if len(items(spec, "targets")) == 0 {
		spec["targets"] = []any{object{"name": "default", "clusterGroup": "default"}}
	}
	respec(bundle.obj, clone(spec))
	w.save(bundle)
	w.rollOutBundle(bundle)
}

func (w *world) rollOutBundle(bundle *record) {
	w.inTurn(bundle, func() { w.reconcileBundle(bundle, false) }, func() { w.reconcileBundle(bundle, true) })
}

// fleetClusters are those that Fleet has in a workspace. Rancher's createCluster, in
// pkg/controllers/provisioningv2/fleetcluster, waits until a cluster has been ready.
func (w *world) fleetClusters(workspace string) []*record {
	return slices.DeleteFunc(w.find("", "cluster", "fleetWorkspaceName", workspace), func(cluster *record) bool {
		return conditionOf(cluster.obj, "Ready") == nil && !w.connected(cluster.id)
	})
}

// reconcileBundle follows internal/cmd/controller/reconciler/bundle_controller.go, and can also let the agents act.
// The bundle keeps its BundleDeployments in status._deployments, by the id of the cluster.
func (w *world) reconcileBundle(bundle *record, withAgents bool) {
	spec, status := child(bundle.obj, "spec"), ensure(bundle.obj, "status")
	if version := text(spec, "helm", "version"); version != "" && !exactVersion.MatchString(version) {
		w.setError(status, "Ready", "chart version cannot be deployed; check HelmOp status for more details: invalid semantic version")
		return
	}
	options := clone(spec)
	for _, field := range []string{"targets", "paused", "rolloutStrategy", "dependsOn"} {
		delete(options, field)
	}
	workspace, summary := text(bundle.obj, "metadata", "namespace"), object{"ready": 0, "desiredReady": 0}
	before, deployments := child(status, "_deployments"), object{}
	var messages []string
	for _, cluster := range w.fleetClusters(workspace) {
		name, labels := fleetCluster(cluster)
		first := slices.IndexFunc(children(spec, "targets"), func(target object) bool { return w.targets(target, workspace, name, labels) })
		if first < 0 {
			continue
		}
		options := clone(options)
		if own := child(children(spec, "targets")[first], "helm", "values"); own != nil {
			mergePatch(ensure(options, "helm", "values"), clone(own))
		}
		wanted := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, options)))
		deployment := ensure(deployments, cluster.id)
		maps.Copy(deployment, child(before, cluster.id))
		if deployment["cluster"] = name; !flag(spec, "paused") {
			deployment["id"], deployment["options"] = wanted, options
			if withAgents && w.connected(cluster.id) {
				w.installAfterDependencies(cluster.id, bundle, deployment)
			}
		}
		entry := deploymentState(deployment, wanted)
		state := text(entry, "bundleState")
		for _, count := range []string{"desiredReady", strings.ToLower(state[:1]) + state[1:]} {
			summary[count] = number(summary, count) + 1
		}
		if entry["name"] = workspace + "/" + name; state != "Ready" {
			summary["nonReadyResources"] = append(items(summary, "nonReadyResources"), entry)
			messages = append(messages, fmt.Sprintf("%s(1) [Cluster %s]", state, strings.TrimSuffix(workspace+"/"+name+": "+text(entry, "message"), ": ")))
		}
	}
	for cluster := range before {
		if deployments[cluster] == nil {
			w.uninstall(cluster, child(before, cluster))
		}
	}
	status["summary"], status["observedGeneration"], status["_deployments"] = summary, number(bundle.obj, "metadata", "generation"), deployments
	w.summariseSource(bundle)
	w.setError(status, "Ready", strings.Join(messages, "; "))
	delete(setCondition(status, "Ready", statusOf(status, "Ready"), ""), "reason")
}

// installAfterDependencies is checkDependency in internal/cmd/agent/deployer. It knows dependencies by name alone.
func (w *world) installAfterDependencies(cluster string, bundle *record, deployment object) {
	workspace := text(bundle.obj, "metadata", "namespace")
	for _, dependency := range children(bundle.obj, "spec", "dependsOn") {
		name := text(dependency, "name")
		if name == "" {
			continue
		}
		var other object
		if r := w.get("local", bundleKind, workspace+"/"+name); r != nil {
			other = child(r.obj, "status", "_deployments", cluster)
		}
		switch {
		case other == nil:
			deployment["error"] = "list bundledeployments: no bundles matching labels fleet.cattle.io/bundle-name=" + name
			return
		case deploymentState(other, text(other, "id"))["bundleState"] != "Ready":
			deployment["error"] = fmt.Sprintf("dependent bundle(s) are not ready: [%s]", name)
			return
		}
	}
	applied := deployment["applied"]
	if w.install(cluster, bundle.name(), deployment); applied == deployment["applied"] {
		return
	}
	for _, other := range w.find("local", bundleKind, "metadata.namespace", workspace) {
		if other != bundle && at(other.obj, "spec", "dependsOn") != nil {
			w.later(other, func() { w.reconcileBundle(other, true) })
		}
	}
}

// summariseSource is SetFields in internal/cmd/controller/status. A source's status trails that of its bundles,
// and names the bundle where a bundle's own summary names the cluster.
func (w *world) summariseSource(bundle *record) {
	for _, kindName := range []string{gitRepoKind, helmOpKind} {
		name := text(bundle.obj, "metadata", "labels", sourceLabel(w.kind(kindName)))
		source := w.get("local", kindName, text(bundle.obj, "metadata", "namespace")+"/"+name)
		if source == nil || source.obj["status"] == nil {
			continue
		}
		w.later(source, func() {
			summary, clusters, lagging := object{}, map[string]bool{}, map[string]bool{}
			for _, bundle := range w.bundlesOf(source) {
				for cluster := range child(bundle.obj, "status", "_deployments") {
					clusters[cluster] = true
				}
				for count := range strings.FieldsSeq("ready desiredReady errApplied notReady waitApplied") {
					summary[count] = number(summary, count) + number(bundle.obj, "status", "summary", count)
				}
				for _, entry := range children(bundle.obj, "status", "summary", "nonReadyResources") {
					entry = clone(entry)
					lagging[text(entry, "name")], entry["name"] = true, bundle.name()
					summary["nonReadyResources"] = append(items(summary, "nonReadyResources"), entry)
				}
			}
			maps.Copy(ensure(source.obj, "status"), object{
				"summary": summary, "desiredReadyClusters": len(clusters), "readyClusters": len(clusters) - len(lagging),
			})
		})
	}
}

var exactVersion = regexp.MustCompile(`^v?\d+\.\d+\.\d+`)

// deploymentState is GetDeploymentState in internal/cmd/controller/summary.
func deploymentState(deployment object, wanted string) object {
	switch {
	case deployment["applied"] != wanted && text(deployment, "error") != "":
		return object{"bundleState": "ErrApplied", "message": deployment["error"]}
	case deployment["applied"] != wanted:
		return object{"bundleState": "WaitApplied"}
	case text(deployment, "notInstalled") != "":
		return object{"bundleState": "NotReady", "message": "not installed: " + text(deployment, "notInstalled")}
	case deployment["nonReady"] != nil:
		return object{"bundleState": "NotReady", "nonReadyStatus": deployment["nonReady"]}
	}
	return object{"bundleState": "Ready"}
}

// fleetCluster is what Rancher makes of a v3 cluster for Fleet. It has the name of the provisioning cluster.
func fleetCluster(cluster *record) (name string, labels object) {
	_, owner, _ := strings.Cut(text(cluster.obj, "_owner"), "/")
	labels = object{"management.cattle.io/cluster-name": cluster.id, "management.cattle.io/cluster-display-name": cluster.obj["name"]}
	if maps.Copy(labels, child(cluster.obj, "labels")); cluster.id == "local" {
		labels["name"] = "local"
	}
	return cmp.Or(owner, cluster.id), labels
}

// targets is target/matcher/clustermatcher.go: every criterion must hold, and there must be one.
func (w *world) targets(target object, workspace, name string, labels object) bool {
	wantedName, wantedGroup := text(target, "clusterName"), text(target, "clusterGroup")
	selector, groupSelector := child(target, "clusterSelector"), child(target, "clusterGroupSelector")
	switch {
	case wantedName != "" && wantedName != name && wantedName != labels["management.cattle.io/cluster-display-name"], selector != nil && !selects(selector, labels):
		return false
	case wantedGroup == "" && groupSelector == nil:
		return wantedName != "" || selector != nil
	}
	return slices.ContainsFunc(w.find("local", clusterGroupKind, "metadata.namespace", workspace), func(group *record) bool {
		members := child(group.obj, "spec", "selector")
		return members != nil && selects(members, labels) && cmp.Or(wantedGroup, group.name()) == group.name() && selects(groupSelector, child(group.obj, "metadata", "labels"))
	})
}

// selects is true for a selector that is empty.
func selects(selector, labels object) bool {
	for key, value := range child(selector, "matchLabels") {
		if labels[key] != value {
			return false
		}
	}
	return !slices.ContainsFunc(children(selector, "matchExpressions"), func(expression object) bool {
		value, has := labels[text(expression, "key")]
		among := has && slices.Contains(items(expression, "values"), value)
		return !map[string]bool{"In": among, "NotIn": !among, "Exists": has, "DoesNotExist": !has}[text(expression, "operator")]
	})
}
