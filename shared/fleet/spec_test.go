package fleet

import "testing"

func TestRemovedValuesAreSentAsAPlaceholderThatTheStateHides(t *testing.T) {
	before := object(t, `{"metadata": {"generation": 3}, "spec": {"helm": {"chart": "web", "values": {"a": 1}}}}`)
	wanted := object(t, `{"metadata": {"generation": 3}, "spec": {"helm": {"chart": "web"}}}`)
	Store{name: "HelmOp"}.adjustSpec(before, wanted)
	equal(t, "the values sent", wanted.Get("spec.helm.values"), noValues())
	equal(t, "the label sent", wanted.StringMap("spec.labels")[generationLabel], "4")

	HideAdditions(wanted, nil)
	equal(t, "the values shown", wanted.Get("spec.helm.values"), nil)
	equal(t, "the number of labels shown", len(wanted.StringMap("spec.labels")), 0)
}

func TestAnotherSpellingOfThePollingIntervalIsNoChange(t *testing.T) {
	before := object(t, `{"spec": {"pollingInterval": "1m30s"}}`)
	wanted := object(t, `{"spec": {"pollingInterval": "90s", "deleteNamespace": true}}`)
	Store{name: "GitRepo"}.adjustSpec(before, wanted)
	equal(t, "the GitRepo sent", wanted, before)
}

func TestWhichResolvedVersionsFit(t *testing.T) {
	for _, c := range []struct {
		resolved, wanted string
		fits             bool
	}{
		{"1.2.3", "", true},
		{"", "", false},
		{"1.2.3", "1.2.x", true},
		{"1.3.0", "1.2.x", false},
		{"1.2.3_up4", "1.2.3+up4", true},
		{"nightly", "nightly", true},
		{"nightly", ">=1.0.0", false},
	} {
		equal(t, "whether "+c.resolved+" fits "+c.wanted, versionFits(c.resolved, c.wanted), c.fits)
	}
}

func TestWhichBundlesAChangeOfPathsDrops(t *testing.T) {
	before := object(t, `{"metadata": {"name": "apps"}, "spec": {"paths": ["./Web", "web2", "team/*"]}}`)
	wanted := object(t, `{"metadata": {"name": "apps"}, "spec": {"paths": ["web2", "team/a"]}}`)
	for name, want := range map[string]bool{
		"apps-web": true, "apps-web-child": true, "apps-web2": false,
		"apps-team-a": false, "apps-team-b": true, "named-by-fleet-yaml": false,
	} {
		bundle := object(t, `{"metadata": {"name": "`+name+`"}}`)
		equal(t, "whether "+name+" is dropped", dropsBundle(before, wanted, bundle), want)
	}
}

func TestADryRunCanNeitherDeployNorUninstall(t *testing.T) {
	source := object(t, `{"metadata": {"name": "apps", "uid": "u"}, "spec": {"targets": [{"clusterName": "old"}]}}`)
	wanted := object(t, `{"spec": {"branch": "next", "paths": ["a", "b"], "targets": [{"clusterName": "new"}]}}`)
	repo := dryRunCopy(source, wanted, []gitFolder{{path: "b"}})
	equal(t, "the spec", repo.Get("spec"), object(t, `{"branch": "next", "paths": ["b"], "paused": true,
		"disablePolling": true, "ociRegistrySecret": "`+absentSecret+`", "targets": [{"clusterName": "old"}]}`))
	equal(t, "the owner", repo.Objects("metadata.ownerReferences")[0].String("uid"), "u")
	equal(t, "the paths of the real change", wanted.Strings("spec.paths"), []string{"a", "b"})
}
