package scenarios_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/scenarios"
)

// lasting recognises the types that stand for something that Rancher always has.
func lasting(typeName string) bool {
	return strings.HasPrefix(typeName, "rancher2_auth_config_") ||
		slices.Contains([]string{"rancher2_bootstrap", "rancher2_cluster_sync", "rancher2_feature", "rancher2_setting"}, typeName)
}

// expires recognises what Rancher clears away by itself: its record of a Helm run, and the short-lived
// token of a kubeconfig that no state holds, as from a data source or from the plan of an import.
func expires(key string, object acctest.Values) bool {
	ttl := time.Duration(object.Int("ttl")) * time.Millisecond
	return strings.Contains(key, "/catalog.cattle.io.operation/") ||
		strings.HasPrefix(object.String("description"), "Kubeconfig token") && object.String("clusterId") != "" && ttl > 0 && ttl <= 72*time.Hour
}

// destroy asks Rancher afterwards, since a destroy empties the state whatever the provider did.
// On the stand-in it also looks for any object that was not there before.
func destroy(t *testing.T, run *scenarios.Run, scenario scenarios.Scenario, before map[string]map[string]any) {
	t.Helper()
	if !hasState(run) {
		return
	}
	state := run.State()
	run.Destroy()
	if !acctest.Real() {
		run.Rancher.Settle()
		for key, object := range run.Rancher.Objects() {
			if before[key] == nil && !expires(key, object) && !slices.ContainsFunc(scenario.Leaves, func(part string) bool { return strings.Contains(key, part) }) {
				t.Errorf("%s is still on the server after the destroy", key)
			}
		}
	}
	p := run.Rancher.Provider()
	for address, attributes := range state {
		typeName, _, _ := strings.Cut(address, ".")
		if schema := p.Schema.ResourceSchemas[typeName]; schema != nil && !lasting(typeName) {
			instance := p.Load(typeName, int(schema.Version), attributes)
			if instance.Refresh(); instance.State != nil {
				t.Errorf("%s can still be read after the destroy", address)
			}
		}
	}
}
