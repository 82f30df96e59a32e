package projects_test

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestProjectQuotaIsSetNarrowedAndCleared(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	bare := projectConfig()
	config := with(bare, "container_resource_limit", values{"limits_cpu": "1", "limits_memory": "1Gi"}, "resource_quota", values{
		"project_limit": values{"pods": "10", "limits_cpu": "1.5"}, "namespace_default_limit": values{"pods": "1", "limits_cpu": "500m"},
	})
	project := p.Create(projectType, config)
	key := "project/" + project.ID()
	acctest.Equal(t, "the limit", stored(r, key).Get("resourceQuota.limit"), values{"pods": "10", "limitsCpu": "1.5"})
	project.Converged(config)

	config = with(bare, "container_resource_limit", values{"limits_cpu": "1"}, "resource_quota", podQuota("20", "1"))
	project.Apply(config)
	acctest.Equal(t, "the limit", stored(r, key).Get("resourceQuota.limit"), values{"pods": "20"})
	acctest.Equal(t, "the container limit", stored(r, key)["containerDefaultResourceLimit"], values{"limitsCpu": "1"})
	project.Converged(config)

	config = with(config, "resource_quota", podQuota("30", "1"))
	project.Apply(config)
	project.Converged(config)

	project.Apply(bare)
	for _, field := range []string{"resourceQuota", "namespaceDefaultResourceQuota", "containerDefaultResourceLimit"} {
		acctest.Equal(t, field, stored(r, key)[field], nil)
	}
	project.Converged(bare)
}

func TestProjectQuotaDeletedInRancherIsRestored(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := projectConfig("resource_quota", podQuota("10", "1"), "container_resource_limit", values{"limits_cpu": "1"})
	project := p.Create(projectType, config)
	r.Edit("project/"+project.ID(), func(o map[string]any) {
		delete(o, "resourceQuota")
		delete(o, "namespaceDefaultResourceQuota")
		delete(o, "containerDefaultResourceLimit")
	})
	project.Refresh()
	acctest.Equal(t, "the plan", project.Plan(config).Changed, []string{"container_resource_limit", "resource_quota"})
	project.Apply(config)
	acctest.Equal(t, "pods", stored(r, "project/"+project.ID()).String("resourceQuota.limit.pods"), "10")
}

func TestBlankBlocksAreNoBlocks(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	bare := projectConfig()
	blank := with(bare, "resource_quota", podQuota("", ""), "container_resource_limit", values{"limits_cpu": ""})
	project := p.Create(projectType, blank)
	acctest.Equal(t, "the quota", stored(r, "project/"+project.ID())["resourceQuota"], nil)
	project.Converged(blank)
	project.Converged(bare)
	p.Import(projectType, project.ID()).Converged(blank)

	config := values{
		"name": "blank", "project_id": newProject(p, "resource_quota", podQuota("10", "2")),
		"resource_quota": values{"limit": values{"pods": ""}}, "container_resource_limit": values{"limits_cpu": ""},
	}
	p.Create(namespaceType, config).Converged(config)
	acctest.Equal(t, "the inherited quota", stored(r, "local/namespace/blank").String("resourceQuota.limit.pods"), "2")
}

func TestExtendedQuotas(t *testing.T) {
	t.Parallel()
	gpus := func(n string) values { return values{"requests.nvidia.com/gpu": n} }
	extended := with(podQuota("10", "1"), "project_limit.extended", gpus("4"), "namespace_default_limit.extended", gpus("1"))

	t.Run("set and cleared", func(t *testing.T) {
		t.Parallel()
		r, p := start(t)
		config := projectConfig("resource_quota", extended)
		project := p.Create(projectType, config)
		project.Converged(config)
		p.Import(projectType, project.ID()).Converged(config)
		found := p.Data(projectType, values{"cluster_id": "local", "name": config["name"]})
		acctest.Equal(t, "the data source", found.Get("resource_quota.0.project_limit.0.extended"), gpus("4"))
		project.Apply(with(config, "resource_quota", podQuota("10", "1")))
		acctest.Equal(t, "the limit", stored(r, "project/"+project.ID()).Get("resourceQuota.limit"), values{"pods": "10"})
	})
	t.Run("kept when set in Rancher", func(t *testing.T) {
		t.Parallel()
		r, p := start(t)
		config := projectConfig("resource_quota", podQuota("10", "1"))
		project := p.Create(projectType, config)
		r.Edit("project/"+project.ID(), func(o map[string]any) {
			values(o).Set("resourceQuota.limit.extended", gpus("4"))
			values(o).Set("namespaceDefaultResourceQuota.limit.extended", gpus("1"))
		})
		project.Converged(config)
		project.Apply(with(config, "resource_quota", podQuota("20", "2")))
		acctest.Equal(t, "the limit", stored(r, "project/"+project.ID()).Get("resourceQuota.limit"), values{"pods": "20", "extended": gpus("4")})
	})
	t.Run("dropped by an older Rancher", func(t *testing.T) {
		t.Parallel()
		_, p := start(t, standin.Options{Version: "2.13"})
		warnings := p.Resource(projectType).Apply(projectConfig("resource_quota", extended)).Warnings()
		acctest.Contains(t, warnings, "resource_quota.project_limit.extended", "2.14")
	})
}

func TestTakenProjectNameWarns(t *testing.T) {
	t.Parallel()
	_, p := start(t)
	config, first := projectConfig(), p.Resource(projectType)
	acctest.Equal(t, "the first one's warnings", first.Apply(config).Warnings(), "")
	acctest.Contains(t, p.Resource(projectType).Apply(config).Warnings(), "same name", `import it with the id "`+first.ID()+`"`)
	_, diags := p.TryData(projectType, config)
	acctest.Contains(t, diags.Errors(), "found 2 objects", first.ID())
}

func TestProjectWaitsThroughAnyState(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := projectConfig()
	project := p.Create(projectType, config)
	key := "project/" + project.ID()
	r.Settle()
	r.Edit(key, func(o map[string]any) { o["state"] = "updating" })
	written := false
	r.OnRequest(func(request standin.Request) {
		if written {
			r.Edit(key, func(o map[string]any) { o["state"] = "active" })
		}
		written = request.Method == "PUT"
	})
	requests := r.During(func() { project.Apply(with(config, "description", "new")) })
	acctest.Equal(t, "the requests", len(requests), 3)
}

func TestRequestsPerObject(t *testing.T) {
	t.Parallel()
	r, p := start(t, standin.Options{Lag: -1})
	project := newProject(p, "container_resource_limit", values{"limits_cpu": "1"})
	for _, tc := range []struct {
		typeName string
		config   values
		create   int
	}{
		{projectType, projectConfig(), 2},
		{namespaceType, values{"name": "counted", "project_id": project}, 2},
		{secretType, values{"name": "counted", "project_id": project, "namespace_id": "counted", "data": values{"a": "YQ=="}}, 1},
		{registryType, values{"name": "counted", "project_id": project, "registries": values{"address": "a.test"}}, 1},
		{templateType, values{"name": "counted", "defaults": values{}}, 1},
	} {
		resource := p.Resource(tc.typeName)
		acctest.Equal(t, "the requests to create "+tc.typeName, len(r.During(func() { resource.Apply(tc.config) })), tc.create)
		acctest.Equal(t, "the requests to plan "+tc.typeName, len(r.During(func() { resource.Converged(tc.config) })), 1)
	}
}

func TestBadInputIsRefusedAtPlan(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	secret := values{"project_id": "local:p-abcde", "name": "a", "data": values{}}
	registry := values{"address": "a.test"}
	for _, tc := range []struct {
		typeName string
		config   values
		want     string
	}{
		{projectType, projectConfig("cluster_id", "fleet-default/x"), "cluster_v1_id"},
		{projectType, projectConfig("resource_quota", podQuota("ten", "1")), "Kubernetes quantity"},
		{namespaceType, values{"name": "Upper", "project_id": "local:"}, "lower-case"},
		{namespaceType, values{"name": "a", "project_id": "p-abcde"}, "<cluster id>:<project>"},
		{secretType, with(secret, "name", nil), "requires a name"},
		{secretType, with(secret, "data", values{"a": "plain-hunter2"}), "base64encode()"},
		{registryType, values{"project_id": "local:p-abcde", "name": "a", "registries": []values{registry, registry}}, "Duplicate registries block"},
		{certificateType, values{"project_id": "local:p-abcde", "name": "a", "certs": "YQ==", "key": "YQ=="}, "BEGIN CERTIFICATE"},
		{certificateType, values{"project_id": "local:p-abcde", "certs": acctest.Unknown, "key": "-----BEGIN hunter2"}, "is PEM text"},
		{templateType, values{"name": "a", "defaults": values{"warn_version": "1.30"}}, `"v1.34"`},
	} {
		errors := p.Resource(tc.typeName).Validate(tc.config).Errors()
		if acctest.Contains(t, errors, tc.want); strings.Contains(errors, "hunter2") {
			t.Errorf("the error shows a secret: %s", errors)
		}
	}
	for typeName, ids := range map[string][]string{
		projectType: {"p-abcde", "local:"}, namespaceType: {"name", "local:p-abcde.", ".name"},
		secretType: {"p-abcde:name", "local:p-abcde.name", "a.local:p-abcde.b:name"}, certificateType: {"local:p-abcde"},
	} {
		for _, id := range ids {
			acctest.Contains(t, p.Resource(typeName).TryImport(id).Errors(), "the form is <")
		}
	}
	acctest.Equal(t, "the requests", len(r.Requests()), 0)
}
