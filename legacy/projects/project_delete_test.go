package projects_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// projectWithNamespaces has one that was made through Rancher, and one that was not.
func projectWithNamespaces(r *acctest.Rancher, p *acctest.Provider, config values) *acctest.Resource {
	project := p.Create(projectType, config)
	for _, name := range []string{"from-ui", "from-kubectl"} {
		p.Create(namespaceType, values{"name": name, "project_id": project.ID()})
	}
	r.Edit(config.String("cluster_id")+"/namespace/from-kubectl", func(o map[string]any) { delete(o, "creatorId") })
	r.Settle()
	return project
}

func TestDestroyingAProjectKeepsAndNamesItsNamespaces(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	acctest.Equal(t, "an empty project's warnings", p.Create(projectType, projectConfig()).Destroy().Warnings(), "")
	project := projectWithNamespaces(r, p, projectConfig())
	key := "project/" + project.ID()
	acctest.Contains(t, project.Plan(nil).Diagnostics.Warnings(), "are kept", ": from-kubectl, from-ui.")
	acctest.Contains(t, project.Destroy().Warnings(), "now in no project: from-kubectl, from-ui.")
	acctest.Equal(t, "the project is gone", stored(r, key) == nil, true)
	for _, name := range []string{"from-ui", "from-kubectl"} {
		namespace := stored(r, "local/namespace/"+name)
		acctest.Equal(t, "the namespace and its project", []string{namespace.String("name"), namespace.String("projectId")}, []string{name, ""})
	}
}

func TestForceDestroyDeletesNamespaces(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := projectConfig()
	project := projectWithNamespaces(r, p, config)
	p.Load(projectType, 0, with(project.State, "force_destroy", nil)).Converged(config)
	project.Apply(with(config, "force_destroy", true))
	acctest.Contains(t, project.Plan(nil).Diagnostics.Warnings(), "deletes its namespaces", ": from-ui.")
	acctest.Contains(t, project.Destroy().Warnings(), "were deleted with their project", `": from-ui.`)
	acctest.Equal(t, "the deleted namespace", stored(r, "local/namespace/from-ui") == nil, true)
	acctest.Equal(t, "the one that Rancher takes out", stored(r, "local/namespace/from-kubectl").String("name"), "from-kubectl")
}

func TestProjectThatStaysKeepsItsNamespacesInIt(t *testing.T) {
	t.Parallel()
	for want, obstacle := range map[string]func(*testing.T, *acctest.Rancher, *acctest.Resource){
		"403": func(_ *testing.T, r *acctest.Rancher, _ *acctest.Resource) {
			r.Inject(standin.Fault{Match: acctest.On("DELETE", "projects"), Status: 403})
		},
		`may not move namespace "from-ui"`: func(_ *testing.T, r *acctest.Rancher, _ *acctest.Resource) {
			r.Inject(standin.Fault{Match: acctest.On("POST", "from-ui?action=move"), Status: 404})
		},
		"force_destroy = true": func(_ *testing.T, r *acctest.Rancher, _ *acctest.Resource) {
			r.Inject(standin.Fault{Match: acctest.On("GET", "namespaces?"), Status: 403})
		},
		"may not delete": func(t *testing.T, r *acctest.Rancher, project *acctest.Resource) {
			account, _ := member(t, r, project.ID(), "project-member")
			project.Provider = as(r, account, "")
		},
		"System project": func(_ *testing.T, r *acctest.Rancher, project *acctest.Resource) {
			r.Edit("project/"+project.ID(), func(o map[string]any) {
				values(o).Object("labels")["authz.management.cattle.io/system-project"] = "true"
			})
		},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			r, p := start(t)
			project := projectWithNamespaces(r, p, projectConfig("resource_quota", podQuota("4", "1")))
			p.Import(namespaceType, "local.from-kubectl").Apply(values{"name": "from-kubectl", "project_id": project.ID(), "resource_quota": pods("3")})
			obstacle(t, r, project)
			acctest.Contains(t, project.TryDestroy().Errors(), want)
			for name, quota := range map[string]string{"from-ui": "1", "from-kubectl": "3"} {
				namespace := stored(r, "local/namespace/"+name)
				acctest.Equal(t, name, []any{namespace["projectId"], namespace.Get("resourceQuota.limit.pods")}, []any{project.ID(), quota})
			}
		})
	}
}

func TestProjectOfAClusterThatIsAway(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	cluster := downstream(t, r, "edge")
	config := projectConfig("cluster_id", cluster, "timeouts", values{"delete": "300ms"})
	project := projectWithNamespaces(r, p, config)
	connect(r, cluster, false)
	acctest.Contains(t, project.TryDestroy().Errors(), "the project is kept")
	acctest.Equal(t, "the namespace's project", stored(r, cluster+"/namespace/from-ui")["projectId"], project.ID())

	// One that the cluster has never seen can have no namespace.
	unseen := p.Create(projectType, projectConfig("cluster_id", cluster))
	r.Settle()
	unseen.Destroy()
}

func TestNamespacesOutliveTheirProjectInOneApply(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t)
	w := r.Workspace()
	config := func(project, more string) string {
		return strings.ReplaceAll(fmt.Sprintf(`
resource "rancher2_project" "NAME" {
  cluster_id = "local"
  name       = "NAME"
  resource_quota {
    project_limit { pods = "4" }
    namespace_default_limit { pods = "1" }
  }
}
resource "rancher2_namespace" "app" {
  name       = "app"
  project_id = rancher2_project.NAME.id
  resource_quota {
    limit { pods = "2" }
  }
}
%s`, more), "NAME", project)
	}
	w.Config(config("old", `
resource "rancher2_namespace" "forgotten" {
  name       = "forgotten"
  project_id = rancher2_project.old.id
}`)).Apply()
	first := stored(r, "local/namespace/app")
	_, err := projects.Namespaces(r.Admin(), first.String("projectId")).Create(t.Context(), values{"name": "by-hand", "projectId": first["projectId"]})
	acctest.Must(t, err)

	w.Config(config("new", `
removed {
  from = rancher2_namespace.forgotten
  lifecycle { destroy = false }
}`))
	for _, flags := range [][]string{nil, {"-replace=rancher2_project.new"}} {
		before := stored(r, "local/namespace/app").String("projectId")
		w.Apply(flags...)
		w.Converged()
		app := stored(r, "local/namespace/app")
		acctest.Equal(t, "the old project is gone", stored(r, "project/"+before) == nil, true)
		acctest.Equal(t, "the namespace", []any{app["uuid"], app["projectId"], app.Get("resourceQuota.limit.pods")},
			[]any{first["uuid"], w.State()["rancher2_project.new"]["id"], "2"})
	}
	for _, name := range []string{"by-hand", "forgotten"} {
		acctest.Equal(t, name, stored(r, "local/namespace/"+name).String("name"), name)
	}
}

func TestSecretsOfANamespaceThatOutlivedItsProject(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	project := projectWithNamespaces(r, p, projectConfig())
	config := values{"name": "kept", "project_id": project.ID(), "namespace_id": "from-ui", "data": values{"a": "YQ=="}}
	kept, deleted := p.Create(secretType, config), p.Create(secretType, with(config, "name", "deleted"))
	project.Destroy()
	kept.Converged(config)
	r.Delete("local/namespacedSecret/from-ui:deleted")
	deleted.Refresh()
	acctest.Equal(t, "the deleted one is gone", deleted.State == nil, true)

	r.Inject(standin.Fault{Match: acctest.On("GET", "namespacedsecrets"), Status: 404})
	acctest.Contains(t, kept.Refresh().Warnings(), "is in no project")
	kept.Destroy()
	acctest.Equal(t, "the destroyed one is gone", stored(r, "local/namespacedSecret/from-ui:kept") == nil, true)
}
