package projects_test

import (
	"regexp"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func TestLostBindingKeepsObjectsInState(t *testing.T) {
	t.Parallel()
	r, admin := start(t)
	project := newProject(admin)
	account, binding := member(t, r, project, "project-owner")
	robot := as(r, account, "")
	secret := values{"name": "a", "project_id": project, "data": values{"a": "YQ=="}}
	resources := []*acctest.Resource{
		robot.Import(projectType, project),
		robot.Create(namespaceType, values{"name": "robot", "project_id": project}),
		robot.Create(secretType, secret),
		robot.Create(secretType, with(secret, "namespace_id", "robot")),
		robot.Create("rancher2_secret_v2", values{"cluster_id": "local", "namespace": "robot", "name": "b", "data": values{"a": "a"}}),
	}
	r.Delete(binding)
	for _, resource := range resources {
		id := resource.ID()
		acctest.Contains(t, resource.Refresh().Warnings(), "refuses to show")
		acctest.Equal(t, resource.Type, resource.ID(), id)
		if resource.TryDestroy().Errors() == "" {
			t.Errorf("%s was forgotten by a destroy that Rancher refused", resource.Type)
		}
	}
}

func TestMemberWhoMayNotReadSecretsKeepsThem(t *testing.T) {
	t.Parallel()
	r, admin := start(t)
	project := newProject(admin)
	admin.Create(namespaceType, values{"name": "home", "project_id": project})
	account, _ := member(t, r, project, "read-only")
	reader := as(r, account, "")
	for _, namespace := range []any{nil, "home"} {
		secret := admin.Create(secretType, values{"name": "a", "project_id": project, "namespace_id": namespace, "data": values{"a": "YQ=="}})
		secret.Provider = reader
		acctest.Contains(t, secret.Refresh().Warnings(), "refuses to show")
		acctest.Equal(t, "kept", secret.State != nil, true)
	}
}

func TestMemberTellsAMovedNamespaceFromADeletedOne(t *testing.T) {
	t.Parallel()
	r, admin := start(t)
	project := newProject(admin)
	account, _ := member(t, r, project, "project-owner")
	robot := as(r, account, "")
	namespace := robot.Create(namespaceType, values{"name": "robot", "project_id": project})
	secret := robot.Create(secretType, values{"name": "a", "project_id": project, "namespace_id": "robot", "data": values{"a": "YQ=="}})
	// Rights elsewhere keep the type known to v1.
	robot.Create(namespaceType, values{"name": "other", "project_id": project})
	lookup := values{"cluster_id": "local", "namespace": "robot", "name": "b"}
	resources := []*acctest.Resource{namespace, secret, robot.Create("rancher2_secret_v2", with(lookup, "data", values{"a": "a"}))}

	admin.Import(namespaceType, "local.robot").Apply(values{"name": "robot", "project_id": newProject(admin)})
	for _, resource := range resources {
		acctest.Contains(t, resource.Refresh().Warnings(), "refuses to show")
		acctest.Equal(t, resource.Type+" kept", resource.State != nil, true)
		acctest.Contains(t, resource.TryDestroy().Errors(), "403")
	}
	_, diags := robot.TryData("rancher2_secret_v2", lookup)
	acctest.Contains(t, diags.Errors(), "cannot tell whether")

	r.Delete("local/namespace/robot")
	for _, resource := range resources {
		resource.Refresh()
		acctest.Equal(t, resource.Type+" gone", resource.State == nil, true)
	}
	acctest.Equal(t, "the lookup", robot.Data("rancher2_secret_v2", lookup)["id"], nil)
	acctest.Equal(t, "the probe made nothing", stored(r, "local/namespace/robot") == nil, true)
}

func TestClusterScopedTokenWorksUnderItsCluster(t *testing.T) {
	t.Parallel()
	r, admin := start(t)
	project := newProject(admin, "container_resource_limit", values{"limits_cpu": "1"})
	account, _ := member(t, r, project, "project-owner")
	scoped := as(r, account, "local")
	data := values{"cluster_id": "local", "namespace": "scoped", "name": "a", "data": values{"a": "a"}}
	for _, tc := range []struct {
		typeName string
		config   values
	}{
		{namespaceType, values{"name": "scoped", "project_id": project, "wait_for_cluster": true}},
		{"rancher2_secret_v2", data},
		{"rancher2_config_map_v2", data},
		{"rancher2_app_v2", values{"cluster_id": "local", "namespace": "scoped", "name": "a", "repo_name": "rancher-charts", "chart_name": "podinfo"}},
	} {
		resource := scoped.Create(tc.typeName, tc.config)
		resource.Converged(tc.config)
		resource.Apply(with(tc.config, "annotations", values{"tier": "gold"}))
		defer resource.Destroy()
	}
	acctest.Contains(t, scoped.Resource(projectType).TryApply(projectConfig()).Errors(), "scoped to one cluster")
}

func TestAlreadyExistsGivesAnImportIDThatWorks(t *testing.T) {
	t.Parallel()
	_, p := start(t)
	project := newProject(p)
	secret := values{"name": "a.b", "project_id": project, "data": values{"a": "aHVudGVyMg=="}}
	data := values{"cluster_id": "local", "name": "a.b", "data": values{"a": "hunter2"}}
	for _, tc := range []struct {
		typeName string
		config   values
	}{
		{namespaceType, values{"name": "taken", "project_id": project}},
		{namespaceType, values{"name": "loose", "project_id": "local:"}},
		{secretType, secret},
		{secretType, with(secret, "namespace_id", "taken")},
		{registryType, values{"name": "r", "project_id": project, "namespace_id": "taken", "registries": values{"address": "a.test"}}},
		{templateType, values{"name": "taken", "defaults": values{}}},
		{"rancher2_secret_v2", data},
		{"rancher2_config_map_v2", data},
		{"rancher2_storage_class_v2", values{"cluster_id": "local", "name": "a.b", "k8s_provisioner": "a.test"}},
		{"rancher2_catalog_v2", values{"cluster_id": "local", "name": "a.b", "url": "https://a.test"}},
		{"rancher2_app_v2", values{"cluster_id": "local", "namespace": "taken", "name": "a", "repo_name": "a.b", "chart_name": "podinfo"}},
	} {
		first, second := p.Create(tc.typeName, tc.config), p.Resource(tc.typeName)
		errors := second.TryApply(tc.config).Errors()
		match := regexp.MustCompile(`already exists: import it with the id "(.*?)"`).FindStringSubmatch(errors)
		if match == nil || second.State != nil {
			t.Errorf("%s: state %v, errors: %s", tc.typeName, second.State, errors)
			continue
		}
		imported := p.Import(tc.typeName, match[1])
		acctest.Equal(t, "the id", imported.ID(), first.ID())
		imported.Converged(tc.config)
	}
}
