package faults_test

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// Rancher answers the lists of its v1 API from a cache, which can lack new objects for minutes.

func withStalledV1Cache(t *testing.T, test func(t *testing.T, r *acctest.Rancher, p *acctest.Provider)) {
	t.Helper()
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
		r.StallV1Cache()
		test(t, r, r.Provider())
	})
}

func dropletConfig(region string) values {
	return values{"generate_name": "pool", "digitalocean_config": values{"region": region}}
}

func TestAQueryFindsWhatTheV1CacheLacks(t *testing.T) {
	withStalledV1Cache(t, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		inLocal := values{"cluster_id": "local"}
		catalog := values{"cluster_id": "local", "name": "new", "url": r.ChartRepo()}
		for _, c := range []struct {
			typeName     string
			config, list values
		}{
			{"rancher2_fleet_git_repo", values{"name": "new", "repo": r.GitRepo(), "branch": "main", "paths": []string{"good"}}, values{}},
			{"rancher2_fleet_cluster_group", values{"name": "new"}, values{"workspace": "fleet-default"}},
			{"rancher2_cluster_v2", values{"name": "new", "kubernetes_version": "v1.34.3+k3s1", "rke_config": values{}}, values{}},
			{"rancher2_machine_config_v2", dropletConfig("ams3"), values{}},
			{"rancher2_secret_v2", acctest.With(inLocal, "name", "new", "data", values{"key": "value"}), inLocal},
			{"rancher2_catalog_v2", catalog, inLocal},
			{"rancher2_app_v2", acctest.With(inLocal, "name", "new", "namespace", "default", "repo_name", "new", "chart_name", "rep-web"), inLocal},
		} {
			made := p.Create(c.typeName, c.config)
			var identities []values
			for _, found := range p.List(c.typeName, c.list) {
				identities = append(identities, found.Identity)
			}
			acctest.Equal(t, "the list of "+c.typeName, identities, []values{made.Identity()})
		}
	})
}

func TestALostAnswerMakesNoSecondMachineConfigWhileTheV1CacheLags(t *testing.T) {
	withStalledV1Cache(t, func(t *testing.T, r *acctest.Rancher, admin *acctest.Provider) {
		user, _ := r.StandardUser()
		made := 0
		for _, p := range []*acctest.Provider{admin, user.Provider()} {
			for _, carriedOut := range []bool{true, false} {
				r.Inject(standin.Fault{Match: acctest.On("POST", "digitaloceanconfigs"), Times: 1, After: carriedOut, Reset: true})
				p.Create("rancher2_machine_config_v2", dropletConfig("ams3"))
				made++
				stored := r.Select(func(key string) bool { return strings.Contains(key, "digitaloceanconfig/") })
				acctest.Equal(t, "the number of machine configs", len(stored), made)
			}
		}
	})
}

func TestAPlanWarnsOfNewMachinesWhileTheV1CacheLags(t *testing.T) {
	withStalledV1Cache(t, func(t *testing.T, _ *acctest.Rancher, p *acctest.Provider) {
		credential := p.Create("rancher2_cloud_credential", values{
			"name": "cloud", "digitalocean_credential_config": values{"access_token": "not-a-real-token"},
		})
		config := p.Create("rancher2_machine_config_v2", dropletConfig("ams3"))
		pool := values{
			"name": "all", "etcd_role": true, "control_plane_role": true, "worker_role": true,
			"cloud_credential_secret_name": credential.ID(),
			"machine_config":               values{"kind": config.State["kind"], "name": config.State["name"]},
		}
		p.Create("rancher2_cluster_v2", values{
			"name": "new", "kubernetes_version": "v1.34.3+k3s1", "rke_config": values{"machine_pools": pool},
		})
		acctest.Contains(t, config.Apply(dropletConfig("fra1")).Warnings(), "replaces every machine", "new/all")
	})
}
