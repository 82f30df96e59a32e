package clusters_test

import (
	"net/http"
	"regexp"
	"strconv"
	"testing"
	"time"

	"terraform-provider-rancher2/internal/acctest"
	"terraform-provider-rancher2/internal/standin"
)

var mints = acctest.On("POST", "generateKubeconfig")

func tokenKey(cluster *acctest.Resource) string {
	return "token/" + regexp.MustCompile(`kubeconfig-[^:]+`).FindString(cluster.State.String("kube_config"))
}

func TestARefreshMintsNothingWhileTheTokenIsValid(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	cluster := p.Create(clusterType, demo())
	first := cluster.State["kube_config"]
	cluster.Converged(demo())
	r.ConnectCluster(cluster.ID(), "imported")
	converge(cluster, demo("description", "running"))
	r.KillCluster(cluster.ID())
	cluster.Converged(demo("description", "running"))
	acctest.Equal(t, "the kubeconfig", cluster.State["kube_config"], first)
	acctest.Equal(t, "the tokens minted", acctest.Count(r.Requests(), mints), 1)
	acctest.Equal(t, "the requests into the cluster", acctest.Count(r.Requests(), acctest.On("GET", "/k8s/clusters/")), 0)
}

func TestADeadTokenGivesAWholeNewKubeconfig(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	cluster := p.Create(clusterType, demo())
	for name, kill := range map[string]func(key string){
		"deleted":  r.Delete,
		"disabled": func(key string) { r.Edit(key, func(o map[string]any) { o["enabled"] = false }) },
		"expired":  func(string) { r.Advance(31 * 24 * time.Hour) },
	} {
		old := tokenKey(cluster)
		kill(old)
		cluster.Converged(demo())
		if now := tokenKey(cluster); now == old || r.Objects()[now] == nil {
			t.Errorf("%s: the token went from %s to %s", name, old, now)
		}
	}
}

func TestAFailingKubeconfigActionBlocksNothing(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusForbidden, http.StatusInternalServerError, http.StatusServiceUnavailable} {
		t.Run(strconv.Itoa(status), func(t *testing.T) {
			t.Parallel()
			r, p := start(t)
			cluster := p.Create(clusterType, demo())
			old := cluster.State["kube_config"]
			r.Delete(tokenKey(cluster))
			r.Inject(standin.Fault{Match: mints, Status: status})
			acctest.Contains(t, cluster.Refresh().Warnings(), "No new kubeconfig", strconv.Itoa(status))
			acctest.Equal(t, "the kubeconfig", cluster.State["kube_config"], old)
			cluster.Destroy()
		})
	}
}

func TestGenerateKubeConfigOffMintsNothing(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	off, sync := demo("generate_kube_config", false), values{"cluster_id": "local", "generate_kube_config": false}
	cluster := p.Resource(clusterType)
	converge(cluster, off)
	converge(p.Resource(syncType), sync)
	acctest.Equal(t, "the data source's", p.Data(clusterType, off).String("kube_config"), "")
	acctest.Equal(t, "the tokens minted", acctest.Count(r.Requests(), mints), 0)

	cluster.Apply(demo())
	acctest.Contains(t, cluster.State.String("kube_config"), "token:")
	acctest.Contains(t, p.Data(clusterType, demo()).String("kube_config"), "token:")
}
