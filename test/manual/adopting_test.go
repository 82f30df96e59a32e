package manual_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
	"terraform-provider-rancher2/tools/toolbox"
)

// populate makes, of each type that the guide lists, an object with every argument and one with the fewest.
func populate(t *testing.T, r *acctest.Rancher) (ids []string) {
	t.Helper()
	p := r.Provider()
	create := func(typeName string, config values) {
		for _, name := range []string{"name", "username"} {
			if config[name] != nil {
				config[name] = fmt.Sprint("adopted-", len(ids))
			}
		}
		ids = append(ids, p.Create(typeName, config).ID())
	}
	query := read(t, filepath.Join(examples, "guides", "adopting", "rancher.tfquery.hcl"))
	for _, sample := range samples.All() {
		if !strings.Contains(query, `list "`+sample.Type+`"`) {
			continue
		}
		walk := sample.Walk(t, r, p, 0)
		create(sample.Type, walk.Config(samples.Set))
		// Rancher refuses a second binding of one subject to one role.
		if !strings.HasSuffix(sample.Type, "_binding") {
			create(sample.Type, walk.Config(samples.Least))
		}
	}
	create("rancher2_catalog_v2", values{"cluster_id": "local", "name": "", "url": "https://charts.example.test", "enabled": false})
	create("rancher2_namespace", values{"project_id": "local:", "name": ""})
	// A cluster whose blocks leave most of their arguments unset.
	credential := p.Create("rancher2_cloud_credential", values{"name": "ocean", "digitalocean_credential_config": values{"access_token": "a-token"}})
	machines := p.Create("rancher2_machine_config_v2", values{"generate_name": "small", "digitalocean_config": values{"image": "ubuntu-24-04-x64"}})
	create("rancher2_cluster_v2", values{
		"name": "", "kubernetes_version": "v1.34.1+rke2r1", "labels": values{"environment": "production"}, "cloud_credential_secret_name": credential.ID(),
		"agent_env_vars": values{"name": "HTTP_PROXY", "value": "http://proxy.example.test"},
		"rke_config": values{
			"machine_global_config": "cni: calico\n", "chart_values": "rke2-calico: {}\n",
			"etcd":             values{"snapshot_retention": 5, "snapshot_schedule_cron": "0 */5 * * *"},
			"upgrade_strategy": values{"control_plane_concurrency": "1", "worker_drain_options": values{"enabled": true}},
			"registries":       values{"mirrors": values{"hostname": "docker.io", "endpoints": []string{"https://mirror.example.test"}}},
			"machine_pools": values{
				"name": "all", "quantity": 1, "control_plane_role": true, "etcd_role": true, "worker_role": true,
				"machine_config": values{"kind": machines.State["kind"], "name": machines.State["name"]},
			},
		},
	})
	r.Settle()
	return ids
}

func TestGeneratedConfigurationImportsAndPlansNoChange(t *testing.T) {
	t.Parallel()
	for name, twins := range map[string][]string{"ports": nil, "twins": catalog.Types(catalog.Ported)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			adopt(t, start(t).WithEnv(catalog.Switch, strings.Join(twins, ",")))
		})
	}
}

func adopt(t *testing.T, r *acctest.Rancher) {
	t.Helper()
	ids := populate(t, r)
	userID, account := r.NewUser("user")
	r.NewToken(account, "")
	tokens, requests := allTokens(r), len(r.Requests())

	w := workspace(t, r, toolbox.Terraform(), "guides/adopting/*")
	acctest.Must(t, os.Remove(filepath.Join(w.Dir, "providers.tf")))
	w.Run("query", "-generate-config-out=generated.tf")
	generated := w.ReadFile("generated.tf")
	filled := regexp.MustCompile(`(?m)^(  password_wo +=) null.*`).ReplaceAllString(generated, `$1 "not-their-password"`)
	if filled == generated {
		t.Fatalf("there is no password_wo to fill in:\n%s", generated)
	}
	w.WriteFile("generated.tf", filled)
	output := w.Apply()
	if !strings.Contains(output, "imported, 0 added, 0 changed, 0 destroyed") {
		t.Fatal(output)
	}

	adopted := map[string]bool{}
	for _, attributes := range w.State() {
		adopted[attributes.String("id")] = true
	}
	for _, id := range append(ids, userID) {
		if !adopted[id] {
			t.Errorf("%s was not adopted", id)
		}
	}
	for _, id := range []string{"admin", "cluster-owner", "default", "kube-system", "globalrolebinding-admin", samples.DefaultProject(t, r)} {
		if adopted[id] {
			t.Errorf("the built-in %s was adopted", id)
		}
	}
	for _, request := range r.Requests()[requests:] {
		if request.Method != http.MethodGet {
			t.Errorf("adopting sent %s %s?%s", request.Method, request.Path, request.Query)
		}
	}
	acctest.Equal(t, "the tokens", allTokens(r), tokens)

	// The password is as it was, and a login, which relabels the user, is no change. Nor is leaving password_wo out.
	r.Advance(time.Minute)
	r.NewToken(account, "")
	w.WriteFile("generated.tf", generated)
	w.Converged()
}
