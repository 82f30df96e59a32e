package projects_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestWhichProjectIDsMayBeNames(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]bool{
		"local:p-abcde": false, "c-m-abcdefgh:p-abcde": false, "p-abcde": false, "local:": false,
		"Shop": true, "local:Shop": true, "production:p-abcde": true,
	} {
		acctest.Equal(t, "whether "+text+" may be a name", projects.MayBeProjectName(text), want)
	}
}

// downstreamProject returns a project of a new downstream cluster, with the namespaces n0 to n<count-1>.
func downstreamProject(t *testing.T, r *acctest.Rancher, count int) string {
	t.Helper()
	c := r.Admin()
	project, err := projects.Projects(c).Create(t.Context(), wire.Object{"clusterId": r.Downstream(), "name": "Shop"})
	acctest.Must(t, err)
	id := project.String("id")
	acctest.TenAtATime(count, func(i int) {
		_, err := projects.Namespaces(c, id).Create(t.Context(), wire.Object{"name": fmt.Sprint("n", i), "projectId": id})
		acctest.Equal(t, "the error", err, nil)
	})
	return id
}

func TestNamespaceDataSourcesShareTheirRequests(t *testing.T) {
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{Latency: 50 * time.Millisecond}, func(t *testing.T, r *acctest.Rancher) {
		project := downstreamProject(t, r, 200)
		namespaces := projects.Namespaces(r.Admin(), project)
		requests := r.During(func() {
			acctest.TenAtATime(200, func(i int) {
				name := fmt.Sprint("n", i)
				found, err := namespaces.Get(shared.ForLookup(t.Context()), name)
				acctest.Equal(t, "the namespace", []any{found["id"], found["projectId"], err}, []any{name, project, nil})
			})
		})
		if len(requests) > 30 {
			t.Errorf("200 data sources took %d requests", len(requests))
		}
	})
}

func TestDataSourcesNeverTakeLocalsNamespacesForThoseOfARemovedCluster(t *testing.T) {
	t.Parallel()
	acctest.OnVirtualClock(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher) {
		project := downstreamProject(t, r, 10)
		c := r.Admin()
		lookUp := func(check func(error)) {
			acctest.TenAtATime(10, func(i int) {
				_, err := projects.Namespaces(c, project).Get(shared.ForLookup(t.Context()), fmt.Sprint("n", i))
				check(err)
			})
		}
		for i := range 10 {
			_, err := projects.Namespaces(c, "local").Create(t.Context(), wire.Object{"name": fmt.Sprint("n", i)})
			acctest.Must(t, err)
		}
		lookUp(func(err error) { acctest.Equal(t, "the error", err, nil) })

		cluster := shared.ClusterInID(project)
		r.Edit("cluster/"+cluster, func(stored map[string]any) { stored["finalizers"] = []any{"example.com/held"} })
		_ = c.ClusterRecords().Delete(rest.WithWaitTimeout(t.Context(), 1), cluster) // It times out, and the removal has begun.
		lookUp(func(err error) {
			acctest.Equal(t, "whether the removal was seen", errors.Is(err, shared.ErrClusterRemoving), true)
		})
	})
}
