package standin

import (
	"cmp"
	"fmt"
	"maps"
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
func (w *world) putBundle(source *record, name string, labels, spec object) *record {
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
	w.inTurn(bundle, func() { w.summarize(bundle, func(*record) (string, string) { return "WaitApplied", "" }) }, func() { w.deploy(bundle) })
	return bundle
}

// deploy plays the agents' part. A bundle with "broken" in its name cannot be applied.
func (w *world) deploy(bundle *record) {
	w.summarize(bundle, func(cluster *record) (state, message string) {
		switch {
		case flag(bundle.obj, "spec", "paused"):
			return "OutOfSync", ""
		case !w.connected(cluster.id):
			return "WaitApplied", ""
		case strings.Contains(bundle.name(), "broken"):
			return "ErrApplied", `unable to build kubernetes objects from release manifest: no matches for kind "Widget" in version "example.com/v1"`
		}
		return "Ready", ""
	})
}

// summarize follows internal/cmd/controller/summary and target/status.go. A bundle's summary names clusters.
func (w *world) summarize(bundle *record, stateIn func(cluster *record) (state, message string)) {
	workspace, summary := text(bundle.obj, "metadata", "namespace"), object{"ready": 0, "desiredReady": 0}
	var messages []string
	for _, cluster := range w.find("", "cluster", "fleetWorkspaceName", workspace) {
		// createCluster in pkg/controllers/provisioningv2/fleetcluster waits until the cluster has been ready.
		if conditionOf(cluster.obj, "Ready") == nil && !w.connected(cluster.id) {
			continue
		}
		name, labels := fleetCluster(cluster)
		if !slices.ContainsFunc(children(bundle.obj, "spec", "targets"), func(target object) bool { return w.targets(target, workspace, name, labels) }) {
			continue
		}
		state, message := stateIn(cluster)
		for _, count := range []string{"desiredReady", strings.ToLower(state[:1]) + state[1:]} {
			summary[count] = number(summary, count) + 1
		}
		if state != "Ready" {
			summary["nonReadyResources"] = append(items(summary, "nonReadyResources"), object{"name": workspace + "/" + name, "bundleState": state, "message": message})
			messages = append(messages, fmt.Sprintf("%s(1) [Cluster %s]", state, strings.TrimSuffix(workspace+"/"+name+": "+message, ": ")))
		}
	}
	status := ensure(bundle.obj, "status")
	status["summary"], status["observedGeneration"] = summary, number(bundle.obj, "metadata", "generation")
	w.setError(status, "Ready", strings.Join(messages, "; "))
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
