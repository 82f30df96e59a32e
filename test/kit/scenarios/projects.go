package scenarios

func projects() []Scenario {
	const standInsCharts = "it needs the repositories that only the stand-in has"
	return []Scenario{
		{Name: "catalog-v2", LeftOut: standInsCharts},
		{Name: "config-map-v2", Prefix: "scn"},
		{Name: "namespace", Prefix: "scn"},
		{Name: "project", Prefix: "scn"},
		{Name: "project-certificate", Prefix: "scn"},
		{
			Name: "project-edge-cases", Prefix: "scn", Fails: map[string]string{"3-other-cluster": "in another cluster"},
			ImportDiffers: map[string]string{"rancher2_registry.shrinks": "the update that supplies its passwords also shows its blocks in the configured order"},
		},
		{Name: "project-registry", Prefix: "scn"},
		{Name: "project-secret", Prefix: "scn"},
		{Name: "psa-template", Prefix: "scn"},
		{Name: "secret-v2", Prefix: "scn"},
		{Name: "storage-class-v2", Prefix: "scn"},
		{Name: "v2-refused-updates", Prefix: "scn"},
		// Helm makes a release's namespace and never deletes it. Rancher leaves a chart's definitions, and so the objects of their kinds.
		{Name: "app-v2", LeftOut: standInsCharts, Leaves: []string{"namespace/scn-app", "namespace/scn-suite-system", "scn-suite-crd"}},
		{Name: "app-v2-failures", LeftOut: standInsCharts, Leaves: []string{"namespace/scn-app-failures"}, Fails: map[string]string{"2-update": "exit code: 1"}},
	}
}
