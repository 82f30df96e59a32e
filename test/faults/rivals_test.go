package faults_test

import (
	"sync"
	"testing"

	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
	"terraform-provider-rancher2/test/kit/standin"
)

// race has the rival's whole apply come between the read and the write of the other's.
func race(r *acctest.Rancher, instance *acctest.Resource, own, rivals values) {
	rival := *instance
	rival.Provider = r.Provider()
	var once sync.Mutex
	defer r.OnRequest(func(request acctest.Request) {
		if request.Method != "GET" && once.TryLock() {
			rival.Apply(rivals)
		}
	})()
	instance.Apply(own)
	instance.Refresh()
}

func TestTwoAppliesAtOnceKeepBothEdits(t *testing.T) {
	t.Parallel()
	const limit, share = "resource_quota.0.project_limit.0.pods", "resource_quota.0.namespace_default_limit.0.pods"
	project := func(changed ...string) values {
		v := values{"name": "before", "description": "before", "labels.a": "1", "labels.b": "1", "annotations.a": "1", limit: "10", share: "1"}
		for _, path := range changed {
			v[path] = map[bool]string{false: "2", true: "20"}[path == limit]
		}
		return values{
			"cluster_id": "local", "name": v["name"], "description": v["description"],
			"labels": values{"a": v["labels.a"], "b": v["labels.b"]}, "annotations": values{"a": v["annotations.a"]},
			"resource_quota": values{"project_limit": values{"pods": v[limit]}, "namespace_default_limit": values{"pods": v[share]}},
		}
	}
	paths := []string{"name", "description", "labels.a", "labels.b", "annotations.a", limit, share}
	r := acctest.StandIn(t, standin.Options{Lag: -1})
	instance := r.Provider().Resource("rancher2_project")
	for _, own := range paths {
		for _, rivals := range paths {
			if instance.Apply(project()); own != rivals {
				race(r, instance, project(own), project(rivals))
				acctest.Equal(t, "what is lost of "+own+" and "+rivals, instance.Plan(project(own, rivals)).Changed, nil)
			}
		}
	}
}

func TestTwoAppliesAtOnceKeepBothLabels(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	for typeName, config := range map[string]values{
		"rancher2_user":            {"username": "someone", "password": "a-long-password"},
		"rancher2_global_role":     {"name": "role"},
		"rancher2_role_template":   {"name": "role"},
		"rancher2_cluster":         {"name": "imported", "generate_kube_config": false},
		"rancher2_setting":         {"name": "motto", "value": "safe"},
		"rancher2_fleet_workspace": {"name": "edge"},
		"rancher2_namespace":       {"project_id": "local:", "name": "space"},
		"rancher2_config_map_v2":   {"cluster_id": "local", "name": "map", "data": values{"a": "b"}},
	} {
		with := func(a, b string) values { return acctest.With(config, "labels", values{"a": a, "b": b}) }
		instance := r.Provider().Create(typeName, with("1", "1"))
		race(r, instance, with("2", "1"), with("1", "2"))
		instance.Converged(with("2", "2"))
	}
}

func TestAnEditOfANamespaceKeepsAnotherApplysQuota(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t, standin.Options{Lag: -1})
	p, pods := r.Provider(), func(n string) values { return values{"pods": n} }
	project := p.Create("rancher2_project", values{
		"cluster_id": "local", "name": "shop", "resource_quota": values{"project_limit": pods("10"), "namespace_default_limit": pods("1")},
	})
	config := func(description, quota string) values {
		return values{"project_id": project.ID(), "name": "space", "description": description, "resource_quota": values{"limit": pods(quota)}}
	}
	instance := p.Create("rancher2_namespace", config("before", "2"))
	race(r, instance, config("after", "2"), config("before", "3"))
	instance.Converged(config("after", "3"))
}

// Rancher stores these descriptions as annotations.
func TestANewDescriptionKeepsTheAnnotations(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	project := samples.DefaultProject(t, r)
	for typeName, config := range map[string]values{
		"rancher2_namespace":        {"project_id": project, "name": "space"},
		"rancher2_secret":           {"project_id": project, "name": "secret", "data": values{"a": "Yg=="}},
		"rancher2_registry":         {"project_id": project, "namespace_id": "default", "name": "pull", "registries": values{"address": "a.test"}},
		"rancher2_cloud_credential": {"name": "cloud", "digitalocean_credential_config": values{"access_token": "a-token"}},
	} {
		config["annotations"] = values{"owner": "team"}
		instance := r.Provider().Create(typeName, config)
		config["description"] = "new"
		instance.Apply(config)
		instance.Converged(config)
	}
}

func TestADeleteThatTimesOutNamesTheFinalizers(t *testing.T) {
	t.Parallel()
	const finalizer = "clusterscoped.controller.cattle.io/cluster-roletemplate-sync_c-stuck"
	inBubble(t, func(t *testing.T) {
		r := inMemory(t)
		p := r.Provider()
		role := p.Create("rancher2_role_template", values{"name": "role"})
		r.Edit("roleTemplate/"+role.ID(), func(o map[string]any) { o["finalizers"] = []any{finalizer} })
		acctest.Contains(t, role.TryDestroy().Errors(), "timed out", finalizer, "finish its removal")

		secret := p.Create("rancher2_secret_v2", values{"cluster_id": "local", "name": "held", "data": values{"key": "a-value"}})
		r.Edit("local/secret/default/held", func(o map[string]any) { wire.Object(o).Set("metadata.finalizers", []string{"example.test/hold"}) })
		acctest.Contains(t, secret.TryDestroy().Errors(), "timed out", "example.test/hold")
	})
}
