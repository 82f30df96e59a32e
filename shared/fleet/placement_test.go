package fleet

import (
	"testing"

	"terraform-provider-rancher2/shared/wire"
)

// productionView has one cluster, which is in one group.
func productionView(t *testing.T) fleetView {
	t.Helper()
	return fleetView{
		clusters: []wire.Object{object(t, `{"metadata": {"name": "c-1",
			"labels": {"env": "prod", "management.cattle.io/cluster-display-name": "shop"}}}`)},
		groups: []wire.Object{
			object(t, `{"metadata": {"name": "live", "labels": {"tier": "1"}},
				"spec": {"selector": {"matchLabels": {"env": "prod"}}}}`),
			object(t, `{"metadata": {"name": "no-selector"}}`),
		},
	}
}

func TestWhichTargetsMatchACluster(t *testing.T) {
	view := productionView(t)
	expression := func(rest string) string { return `{"clusterSelector": {"matchExpressions": [{` + rest + `}]}}` }
	for target, want := range map[string]bool{
		`{}`:                       false,
		`{"clusterSelector": {}}`:  true,
		`{"clusterName": "c-1"}`:   true,
		`{"clusterName": "shop"}`:  true,
		`{"clusterName": "other"}`: false,

		`{"clusterGroup": "live"}`:        true,
		`{"clusterGroup": "no-selector"}`: false,

		`{"clusterGroupSelector": {"matchLabels": {"tier": "1"}}}`: true,
		`{"clusterGroupSelector": {"matchLabels": {"tier": "2"}}}`: false,
		`{"clusterName": "shop", "clusterGroup": "no-selector"}`:   false,
		`{"clusterSelector": {"matchLabels": {"missing": ""}}}`:    false,

		expression(`"key": "env", "operator": "In", "values": ["prod"]`):     true,
		expression(`"key": "env", "operator": "NotIn", "values": ["prod"]`):  false,
		expression(`"key": "zone", "operator": "NotIn", "values": ["east"]`): true,
		expression(`"key": "zone", "operator": "Exists"`):                    false,
		expression(`"key": "zone", "operator": "DoesNotExist"`):              true,
	} {
		equal(t, "the match of "+target, view.matches([]wire.Object{object(t, target)}, view.clusters[0]), want)
	}
}

func TestTheFirstMatchingTargetDecidesWithinTheRestrictions(t *testing.T) {
	view := productionView(t)
	for spec, want := range map[string]bool{
		`{"targets": [{"clusterName": "other"}, {"clusterName": "shop"}]}`:                         true,
		`{"targets": [{"clusterName": "shop", "doNotDeploy": true}, {"clusterSelector": {}}]}`:     false,
		`{"targets": [{"clusterSelector": {}}], "targetRestrictions": [{"clusterName": "other"}]}`: false,
	} {
		equal(t, "the deployment of "+spec, view.deploysTo(wire.Object{"spec": object(t, spec)}, view.clusters[0]), want)
	}
}

func TestBundlesInTheSameClustersAreNamedTogether(t *testing.T) {
	view := productionView(t)
	for _, name := range []string{"web", "api"} {
		view.bundles = append(view.bundles,
			object(t, `{"metadata": {"name": "`+name+`"}, "spec": {"targets": [{"clusterGroup": "live"}]}}`))
	}
	lost := Store{name: "ClusterGroup"}.losses(view, view.groups[0], nil)
	equal(t, "the loss of the group", describePlacements(lost), `bundles "web", "api" from cluster "shop" (c-1)`)
}
