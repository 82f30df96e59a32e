package manifests

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/shared/wire"
)

func TestWhatAManifestsWaitMakesOfAStatus(t *testing.T) {
	t.Parallel()
	const daemons = `"observedGeneration": 2, "desiredNumberScheduled": 3, "currentNumberScheduled": 3`
	for name, c := range map[string]struct {
		group, kind, status string
		// unmet and failure are parts of the two answers. Empty stands for no answer.
		unmet, failure string
	}{
		"daemons that are old":     {"apps", "DaemonSet", daemons + `, "updatedNumberScheduled": 1, "numberAvailable": 3`, "1 of 3 pods are updated", ""},
		"daemons that are down":    {"apps", "DaemonSet", daemons + `, "updatedNumberScheduled": 3, "numberAvailable": 2`, "2 of 3 pods are available", ""},
		"daemons that are ready":   {"apps", "DaemonSet", daemons + `, "updatedNumberScheduled": 3, "numberAvailable": 3`, "", ""},
		"daemons with no status":   {"apps", "DaemonSet", ``, "has not seen the change", ""},
		"a pod that has failed":    {"", "Pod", `"phase": "Failed", "message": "evicted"`, "no condition Ready", "its phase is Failed: evicted"},
		"a pod that is starting":   {"", "Pod", `"phase": "Pending", "conditions": [{"type": "Ready", "status": "False"}]`, "Ready is False", ""},
		"ready for an older spec":  {"example.test", "Web", `"conditions": [{"type": "Ready", "status": "True", "observedGeneration": 1}]`, "has not seen the change", ""},
		"ready, and reconciling":   {"example.test", "Web", `"conditions": [{"type": "Ready", "status": "True"}, {"type": "Reconciling", "status": "True"}]`, "Reconciling is True", ""},
		"stalled":                  {"example.test", "Web", `"conditions": [{"type": "Stalled", "status": "True", "reason": "BadURL"}]`, "no condition Ready", "Stalled is True: BadURL"},
		"stalled on an older spec": {"example.test", "Web", `"conditions": [{"type": "Stalled", "status": "True", "observedGeneration": 1}]`, "no condition Ready", ""},
		"stalled, and retried":     {"fleet.cattle.io", "GitRepo", `"conditions": [{"type": "Stalled", "status": "True"}]`, "no condition Ready", ""},
	} {
		var live wire.Object
		if err := live.UnmarshalJSON([]byte(`{"metadata": {"generation": 2}, "status": {` + c.status + `}}`)); err != nil {
			t.Fatal(err)
		}
		m := &Manifest{ID: ID{Group: c.group, Kind: c.kind}}
		for _, answer := range [][2]string{{m.firstUnmet(live, []Condition{{Type: "Ready", Status: "True"}}), c.unmet}, {m.finalFailure(live), c.failure}} {
			if got, want := answer[0], answer[1]; !strings.Contains(got, want) || want == "" && got != "" {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}
