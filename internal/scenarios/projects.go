package scenarios

func projects() []Scenario {
	return []Scenario{
		{Name: "config-map-v2", Prefix: "scn"},
		{Name: "namespace", Prefix: "scn"},
		{Name: "project", Prefix: "scn"},
		{Name: "project-certificate", Prefix: "scn"},
		{Name: "project-edge-cases", Prefix: "scn", Fails: map[string]string{"3-other-cluster": "in another cluster"}},
		{Name: "project-registry", Prefix: "scn"},
		{Name: "project-secret", Prefix: "scn"},
		{Name: "psa-template", Prefix: "scn"},
		{Name: "secret-v2", Prefix: "scn"},
		{Name: "storage-class-v2", Prefix: "scn"},
		{Name: "v2-refused-updates", Prefix: "scn"},
		{Name: "app-v2-failures", Fails: map[string]string{"2-update": "exit code: 1"}},
	}
}
