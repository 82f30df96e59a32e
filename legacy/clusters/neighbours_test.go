package clusters_test

import (
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"

	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestSyncWaitsUnderItsOwnTimeouts(t *testing.T) {
	t.Parallel()
	// On a virtual clock, or a busy machine would use up the timeouts.
	synctest.Test(t, syncWaitsUnderItsOwnTimeouts)
}

func syncWaitsUnderItsOwnTimeouts(t *testing.T) {
	r, p := start(t, standin.Options{Lag: -1, RightsLag: -1, InMemory: true})
	cluster := p.Create(clusterType, demo())
	config := values{"cluster_id": cluster.ID(), "timeouts": values{"create": "200ms", "update": "300ms"}}
	sync := p.Resource(syncType)
	acctest.Contains(t, sync.TryApply(config).Errors(), "timed out after 200ms")
	r.ConnectCluster(cluster.ID(), "imported")
	converge(sync, config)
	acctest.Equal(t, "the project", sync.State["default_project_id"], cluster.State["default_project_id"])
	acctest.Equal(t, "the roles", sync.State.Get("nodes.0.roles"), []string{"control_plane", "etcd", "worker"})
	p.Import(syncType, cluster.ID()).Converged(values{"cluster_id": cluster.ID()})

	// With the endpoint on, it must also be connected.
	edit(r, cluster, func(o values) { o.Set("localClusterAuthEndpoint.enabled", true) })
	r.KillCluster(cluster.ID())
	sync.Converged(with(config, "synced", false))
	acctest.Contains(t, sync.TryApply(config).Errors(), "timed out after 300ms")
	sync.Destroy()
}

func TestSyncSetToFalseConverges(t *testing.T) {
	t.Parallel()
	_, p := start(t)
	converge(p.Resource(syncType), values{"cluster_id": "local", "synced": false})
}

func TestSyncReadsEveryNode(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	const nodes = 1001
	for i := range nodes {
		r.Put("node", fmt.Sprintf("local:m-%04d", i), values{"clusterId": "local"})
	}
	all, err := clusters.Clusters(r.Admin()).Nodes(t.Context(), "local")
	acctest.Must(t, err)
	acctest.Equal(t, "the nodes", len(all), nodes)

	id := p.Create(clusterType, demo()).ID()
	r.ConnectCluster(id, "imported")
	r.Put("node", id+":m-bare", values{"clusterId": id, "info": map[string]any{}})
	acctest.Equal(t, "the nodes, one of which reports nothing", len(p.Create(syncType, values{"cluster_id": id}).State.Objects("nodes")), 2)
}

func TestSyncOutlastsANewClustersMissingCatalogs(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	cluster := p.Create(clusterType, demo("k3s_config.version", "v1.34.1+k3s1"))
	lists := acctest.On("GET", "catalog.cattle.io.clusterrepos")
	r.Inject(standin.Fault{Match: lists, Status: http.StatusInternalServerError, Times: 4})
	edit(r, cluster, func(o values) { o["_catalogsPending"] = true })
	r.OnRequest(func(acctest.Request) {
		if acctest.Count(r.Requests(), lists) == 6 {
			edit(r, cluster, func(o values) { delete(o, "_catalogsPending") })
		}
	})
	p.Create(syncType, values{"cluster_id": cluster.ID(), "wait_catalogs": true})
	acctest.Equal(t, "the tries", acctest.Count(r.Requests(), lists), 6)
}

func TestProxyConfigKeepsItsLabelsAndIsFoundAgain(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	config := values{"cluster_id": "local", "enabled": true, "labels": values{"team": "blue"}}
	converge(p.Resource(proxyType), config)
	object := values(r.Objects()["local/management.cattle.io.clusterproxyconfig/local/clusterproxyconfig"])
	acctest.Equal(t, "the label", object.Get("metadata.labels.team"), "blue")
	p.Import(proxyType, "local/clusterproxyconfig").Converged(config)
	acctest.Equal(t, "the data source", p.Data(proxyType, values{"cluster_id": "local"})["enabled"], true)
	acctest.Contains(t, p.Resource(proxyType).TryApply(config).Errors(), `import it with the id "local/clusterproxyconfig"`)
	acctest.Contains(t, p.Resource(proxyType).TryImport("local").Errors(), "<cluster_id>/clusterproxyconfig")
	_, diags := p.TryData(proxyType, values{"cluster_id": "c-other"})
	acctest.Contains(t, diags.Errors(), "not found")
}

func TestAClusterDriversOwnURLIsNoChange(t *testing.T) {
	t.Parallel()
	r, p := start(t, standin.Options{})
	config := values{"name": "mine", "active": true, "builtin": false, "url": "https://drivers.example.test/one"}
	driver := p.Resource(driverType)
	converge(driver, config)
	config = with(config, "url", "https://drivers.example.test/two", "actual_url", "https://elsewhere.example.test")
	acctest.Contains(t, driver.Apply(config).Warnings(), "actual_url has no effect")
	acctest.Equal(t, "what was installed when the apply ended", r.Objects()["kontainerDriver/"+driver.ID()]["actualUrl"], config["url"])
	driver.Converged(config)

	lift := r.Inject(standin.Fault{Status: http.StatusUnprocessableEntity})
	acctest.Contains(t, driver.TryRefresh().Errors(), "422")
	lift()
	r.Edit("kontainerDriver/"+driver.ID(), func(o map[string]any) { o["builtIn"] = true })
	driver.Destroy()
	acctest.Equal(t, "the deletes of a built-in driver", acctest.Count(r.Requests(), acctest.On("DELETE", "")), 0)
}
