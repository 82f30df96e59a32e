package scenarios_test

import (
	"flag"
	"slices"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/scenarios"
	"terraform-provider-rancher2/test/kit/standin"
)

var everyVersion = flag.Bool("every-version", false, "run every scenario on every version of the stand-in, and not a sample")

// TestAccScenario runs on the stand-in's default version, and this test on the others.
func TestScenarioOnOtherVersions(t *testing.T) {
	t.Parallel()
	sample := []string{"2.12/project", "2.13/global-role"}
	for _, version := range standin.Versions() {
		for _, scenario := range scenarios.All(t) {
			name := version + "/" + scenario.Name
			if version == standin.DefaultVersion || !scenario.RunsOn(version) || !*everyVersion && !slices.Contains(sample, name) {
				continue
			}
			scenario.Options.Version = version
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				runScenario(t, scenario)
			})
		}
	}
}

// Rancher 2.12 and 2.13 refuse a merge patch of these types on /v1. Both kinds of change are sent as one.
func TestLabelsAndOneQuotaChangeOnEveryVersion(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"2.12", "2.13", "2.14", "2.15"} {
		acctest.OnVirtualClock(t, standin.Options{Version: version}, func(t *testing.T, r *acctest.Rancher) {
			p := r.Provider()
			user, _ := r.NewUser("user")
			quota := acctest.Values{"project_limit": acctest.Values{"pods": "10"}, "namespace_default_limit": acctest.Values{"pods": "2"}}
			projectConfig := acctest.Values{"cluster_id": "local", "name": "limited", "resource_quota": quota}
			project := p.Create("rancher2_project", projectConfig)
			projectConfig = acctest.With(projectConfig, "resource_quota.project_limit.pods", "20")
			project.Apply(projectConfig)
			project.Converged(projectConfig)

			for typeName, config := range map[string]acctest.Values{
				"rancher2_project":                       {"cluster_id": "local", "name": "labelled"},
				"rancher2_user":                          {"username": "labelled", "password": "a-long-enough-password"},
				"rancher2_global_role":                   {"name": "labelled"},
				"rancher2_role_template":                 {"name": "labelled"},
				"rancher2_global_role_binding":           {"global_role_id": "user-base", "user_id": user},
				"rancher2_cluster_role_template_binding": {"name": "labelled", "cluster_id": "local", "role_template_id": "nodes-view", "user_id": user},
				"rancher2_project_role_template_binding": {"name": "labelled", "project_id": project.ID(), "role_template_id": "read-only", "user_id": user},

				"rancher2_pod_security_admission_configuration_template": {"name": "labelled", "defaults": acctest.Values{}},
			} {
				resource := p.Create(typeName, acctest.With(config, "labels.old", "1"))
				config = acctest.With(config, "labels.new", "2")
				resource.Apply(config)
				resource.Converged(config)
				labels := resource.State.Object("labels")
				acctest.Equal(t, "on "+version+", the labels of "+typeName, []any{labels["old"], labels["new"]}, []any{nil, "2"})
			}
		})
	}
}

func TestAnExtTokenWaitsForARoleThatWasJustGiven(t *testing.T) {
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{Version: standin.ExtOnly, RightsLag: 3 * time.Second}, func(t *testing.T, r *acctest.Rancher) {
		p := r.Provider()
		user, account := r.NewUser()
		p.Create("rancher2_global_role_binding", acctest.Values{"global_role_id": "user-base", "user_id": user})
		token := p.Create("rancher2_custom_user_token", acctest.Values{"username": account.Username, "password": account.Password})
		acctest.Equal(t, "the token's user", token.State["user_id"], user)
	})
}
