package faults_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
	"terraform-provider-rancher2/test/kit/standin"
)

// kubectl, Fleet and Rancher keep a copy of what they applied in an annotation, and `annotations` is not sensitive.
func TestNoCopyOfASecretShowsInItsAnnotations(t *testing.T) {
	t.Parallel()
	const kubectl, wrangler = "kubectl.kubernetes.io/last-applied-configuration", "objectset.rio.cattle.io/applied"
	r := acctest.StandIn(t, standin.Options{Lag: -1})
	p, project := r.Provider(), samples.DefaultProject(t, r)
	hidden := func(what string, shown any) {
		t.Helper()
		acctest.Equal(t, "whether "+what+" has a copy", strings.Contains(fmt.Sprint(shown), "the-copy"), false)
	}
	for typeName, config := range map[string]values{
		"rancher2_secret_v2":        {"cluster_id": "local", "name": "one", "data": values{"a": "b"}},
		"rancher2_secret":           {"project_id": project, "name": "two", "data": values{"a": "Yg=="}},
		"rancher2_registry":         {"project_id": project, "name": "three", "registries": values{"address": "a.test"}},
		"rancher2_cloud_credential": {"name": "four", "digitalocean_credential_config": values{"access_token": "a-token"}},
	} {
		instance := p.Create(typeName, config)
		key, path := "", "annotations"
		for at, o := range r.Objects() {
			if o["name"] == config["name"] {
				key = at
			} else if values(o).Get("metadata.name") == config["name"] {
				key, path = at, "metadata.annotations"
			}
		}
		r.Edit(key, func(o map[string]any) { values(o).Set(path, values{kubectl: "the-copy", wrangler: "the-copy"}) })
		instance.Converged(config)
		hidden("the state of "+typeName, instance.State)

		lookup := values{"name": config["name"], "cluster_id": config["cluster_id"], "project_id": config["project_id"]}
		for name, value := range lookup {
			if value == nil {
				delete(lookup, name)
			}
		}
		hidden("the data source "+typeName, p.Data(typeName, lookup))

		instance.Apply(acctest.With(config, "annotations", values{"team": "shop"}))
		acctest.Equal(t, "kubectl's own record", values(r.Objects()[key]).StringMap(path)[kubectl], "the-copy")
		hidden("the state of "+typeName+" after an update", instance.State)

		own := acctest.With(config, "annotations", values{kubectl: "written by hand"})
		instance.Apply(own)
		instance.Converged(own)
	}
	hidden("a list", p.List("rancher2_secret_v2", values{"cluster_id": "local"}))
}

func TestAPasswordInAnAddressIsNotPrinted(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	p := r.Provider()
	for _, address := range []string{"https://git:hunter2-token@git.example.test/a.git", "https://hunter2-token@git.example.test/a.git"} {
		lift := r.Inject(standin.Fault{
			Status: 422, Body: `{"type": "error", "status": 422, "code": "Invalid", "message": "cannot clone ` + address + `"}`, Match: acctest.On("POST", "repos"),
		})
		for typeName, config := range map[string]values{
			"rancher2_catalog_v2":     {"cluster_id": "local", "name": "a", "git_repo": address},
			"rancher2_fleet_git_repo": {"name": "a", "repo": address},
		} {
			acctest.Contains(t, p.Resource(typeName).TryApply(config).Errors(), "(hidden)@git.example.test")
		}
		lift()
	}
}
