package projects_test

import (
	"fmt"
	"testing"

	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

const placement = "rancher2_project_namespace"

type values = acctest.Values

// site is a cluster with a namespace that Rancher did not create, and which is in no project.
type site struct {
	*acctest.Rancher
	t             *testing.T
	provider      *acctest.Provider
	cluster, name string
}

func newSite(t *testing.T, r *acctest.Rancher, cluster string) site {
	s := site{r, t, r.Provider(), cluster, acctest.Name("placed")}
	manifest := fmt.Sprintf(`{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": %q}}`, s.name)
	s.provider.Disposable("rancher2_manifest").Apply(values{"cluster_id": cluster, "manifest": manifest})
	return s
}

func (s site) newProject(more ...any) *acctest.Resource {
	project := s.provider.Disposable("rancher2_project")
	project.Apply(acctest.With(values{"cluster_id": s.cluster, "name": acctest.Name("home")}, more...))
	return project
}

func (s site) in(project *acctest.Resource) values {
	return values{"name": s.name, "project_id": project.ID()}
}

func (s site) namespace() wire.Object {
	s.t.Helper()
	namespace, err := projects.Namespaces(s.Admin(), s.cluster).Get(s.t.Context(), s.name)
	acctest.Must(s.t, err)
	return namespace
}

func TestAccANamespaceJoinsAProjectAndOutlivesIt(t *testing.T) {
	acctest.Anywhere(t, func(t *testing.T, r *acctest.Rancher) {
		s := newSite(t, r, r.Downstream())
		uid := s.namespace()["uuid"]
		plain := s.newProject("force_destroy", true)
		limited := s.newProject("resource_quota", values{
			"project_limit": values{"pods": "10"}, "namespace_default_limit": values{"pods": "4"},
		})

		placed := s.provider.Disposable(placement)
		acctest.Equal(t, "the warnings", placed.Apply(s.in(plain)).Warnings(), "")
		placed.Converged(s.in(plain))
		acctest.Equal(t, "the project", s.namespace()["projectId"], plain.ID())
		acctest.Equal(t, "the import", s.provider.Import(placement, s.cluster+"."+s.name).State, placed.State)

		listed := s.provider.List(placement, values{"project_id": plain.ID()})
		acctest.Equal(t, "the list", []any{len(listed), listed[0].State}, []any{1, placed.State})

		acctest.Equal(t, "the plan of a move", placed.Plan(s.in(limited)).Action, acctest.Update)
		placed.Apply(s.in(limited))
		placed.Converged(s.in(limited))
		acctest.Equal(t, "the quota", s.namespace().String("resourceQuota.limit.pods"), "4")

		placed.Apply(s.in(plain))
		placed.Destroy()
		plain.Destroy()
		after := s.namespace()
		acctest.Equal(t, "what is left", []any{after["projectId"], after["uuid"], after.State()}, []any{s.cluster + ":", uid, "active"})
	})
}

func TestAccAPlacementFollowsWhatOthersDo(t *testing.T) {
	acctest.Anywhere(t, func(t *testing.T, r *acctest.Rancher) {
		s := newSite(t, r, "local")
		ours, theirs := s.newProject(), s.newProject()
		moveTo := func(projectID string) {
			acctest.Must(t, projects.Namespaces(r.Admin(), projectID).MoveHere(t.Context(), s.namespace()))
		}
		moveTo(theirs.ID())
		placed := s.provider.Disposable(placement)
		acctest.Contains(t, placed.Plan(s.in(ours)).Diagnostics.Warnings(), "leaves another project", theirs.ID())
		placed.Apply(s.in(ours))

		moveTo("local:")
		placed.Refresh()
		acctest.Equal(t, "the plan for a namespace that was taken out", placed.Plan(s.in(ours)).Action, acctest.Update)
		placed.Apply(s.in(ours))
		acctest.Equal(t, "the project", s.namespace()["projectId"], ours.ID())

		moveTo(theirs.ID())
		placed.Refresh()
		acctest.Contains(t, placed.Destroy().Warnings(), "is left there")
		acctest.Equal(t, "the project that somebody else chose", s.namespace()["projectId"], theirs.ID())
	})
}

func TestAccAPlacementCreatesNothing(t *testing.T) {
	acctest.Anywhere(t, func(t *testing.T, r *acctest.Rancher) {
		s := newSite(t, r, "local")
		placed := s.provider.Resource(placement)
		said := placed.TryApply(values{"name": s.name + "-typo", "project_id": s.newProject().ID()})
		acctest.Contains(t, said.Errors(), "has no namespace", "depends_on")
		acctest.Equal(t, "the state", placed.State, nil)

		said = placed.TryApply(values{"name": s.name, "project_id": "local:p-nope1"})
		acctest.Contains(t, said.Errors(), "p-nope1")
		acctest.Equal(t, "the state and the project", []any{placed.State, s.namespace()["projectId"]}, []any{nil, "local:"})
	})
}

func TestAPlacementFollowsItsProjectToAnotherCluster(t *testing.T) {
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
		here := newSite(t, r, "local")
		there := here
		there.cluster = r.Downstream()
		here.provider.Create("rancher2_namespace", values{"name": here.name, "project_id": there.cluster + ":"})
		placed, next := here.provider.Create(placement, here.in(here.newProject())), there.newProject()
		placed.Apply(there.in(next))
		acctest.Equal(t, "the projects", []any{here.namespace()["projectId"], there.namespace()["projectId"]}, []any{"local:", next.ID()})
	})
}
