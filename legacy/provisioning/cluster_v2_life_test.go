package provisioning_test

import (
	"bytes"
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"

	"terraform-provider-rancher2/shared/provisioning"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestACreateThatTimesOutLogsAndKeepsTheCluster(t *testing.T) {
	t.Parallel()
	r, p := startWithMachines(t)
	r.HoldClusters()
	var log bytes.Buffer
	p.Context = func() context.Context { return tflogtest.RootLogger(t.Context(), &log) }
	cluster := p.Resource(clusterType)
	acctest.Contains(t, cluster.TryApply(with(withPools(pool("a")), "timeouts.create", "500ms")).Errors(), "timed out", "fleet-default/demo")
	acctest.Equal(t, "tainted", cluster.Tainted, true)
	acctest.Contains(t, log.String(), "Waiting for", "elapsed")
	cluster.Destroy()
	acctest.Equal(t, "the cluster", stored(r, clusterKey), nil)
}

func TestAClusterWithoutPoolsWaitsForNoNode(t *testing.T) {
	t.Parallel()
	r, p := start(t, standin.Options{})
	r.HoldClusters()
	cluster := p.Create(clusterType, demo())
	acctest.Contains(t, cluster.State.String("cluster_v1_id"), "c-m-")
	acctest.Contains(t, cluster.State.String("cluster_registration_token.0.node_command"), "system-agent-install.sh")
	cluster.Destroy()
	for key := range r.Objects() {
		if strings.HasPrefix(key, "cluster/c-m-") {
			t.Errorf("the destroy ended before %s had gone", key)
		}
	}
}

func TestAConditionFromBeforeAnUpdateDoesNotEndIt(t *testing.T) {
	t.Parallel()
	r, p := startWithMachines(t, standin.Options{})
	cluster := p.Create(clusterType, withPools(pool("a")))
	release := r.HoldClusters()
	config := with(withPools(pool("a", "quantity", 3)), "timeouts.update", "400ms")
	acctest.Contains(t, cluster.TryApply(config).Errors(), "timed out after 400ms")
	acctest.Equal(t, "tainted", cluster.Tainted, false)
	release()
	cluster.Converged(config)
}

func TestAClusterThatHasNoV3ClusterYetCanBeRead(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	cluster := p.Create(clusterType, demo())
	r.Settle()
	edit(r, clusterKey, func(o values) { delete(o, "status") })
	cluster.Refresh()
	acctest.Equal(t, "the id", cluster.ID(), "fleet-default/demo")
}

func TestAFailedDestroyGivesRanchersOwnError(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	cluster := p.Create(clusterType, demo())
	r.Inject(standin.Fault{Match: acctest.On("DELETE", "demo"), Status: http.StatusUnprocessableEntity})
	acctest.Contains(t, cluster.TryDestroy().Errors(), "Rancher answered 422")
	acctest.Equal(t, "the id", cluster.ID(), "fleet-default/demo")
}

func TestACreateWhoseAnswerIsLostLeavesNoOrphan(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]standin.Fault{"500": {Status: http.StatusInternalServerError}, "reset": {Reset: true}} {
		for typeName, config := range map[string]values{
			clusterType:    demo(),
			machineType:    {"generate_name": "pool", "digitalocean_config": values{}},
			credentialType: {"name": "cloud", "digitalocean_credential_config": values{"access_token": "secret"}},
		} {
			t.Run(name+"/"+typeName, func(t *testing.T) {
				t.Parallel()
				r, p := start(t)
				fault := fault
				fault.Match, fault.After, fault.Times = writes, true, 1
				r.Inject(fault)
				p.Create(typeName, config).Converged(config)
				creates := func(request acctest.Request) bool {
					other := strings.HasSuffix(request.Path, "/tokens") || strings.HasSuffix(request.Path, "reviews")
					return request.Method == http.MethodPost && request.Query == "" && !other
				}
				acctest.Equal(t, "the creates", acctest.Count(r.Requests(), creates), 1)
			})
		}
	}
}

func TestAStandardUsersRightsComeLateAndGoWithTheCluster(t *testing.T) {
	t.Parallel()
	r, _ := start(t, standin.Options{RightsLag: 300 * time.Millisecond})
	cluster := asStandardUser(r).Resource(clusterType)
	requests := r.During(func() { acctest.Equal(t, "the warnings", cluster.Apply(demo()).Warnings(), "") })
	if acctest.Count(requests, func(request acctest.Request) bool { return request.Status == http.StatusForbidden }) == 0 {
		t.Error("the rights were not late")
	}
	cluster.Converged(demo())
	cluster.Destroy()
	acctest.Equal(t, "the cluster", stored(r, clusterKey), nil)
}

func TestARefusalThatLastsAfterTheCreateKeepsTheCluster(t *testing.T) {
	t.Parallel()
	r, _ := start(t, standin.Options{NoWebhook: true, Lag: -1, RightsLag: -1})
	cluster := asStandardUser(r, values{"timeout": "2s"}).Resource(clusterType)
	acctest.Contains(t, cluster.TryApply(demo()).Errors(), "403", "field.cattle.io/creatorId")
	acctest.Equal(t, "tainted", cluster.Tainted, true)
	cluster.Refresh()
	acctest.Equal(t, "the id after a refresh", cluster.ID(), "fleet-default/demo")
}

func TestKubeconfigsOfTheResourceAndItsDataSource(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	cluster := p.Create(clusterType, demo())
	first := cluster.State.String("kube_config")
	acctest.Contains(t, first, "/k8s/clusters/"+cluster.State.String("cluster_v1_id"))
	r.KillCluster(cluster.State.String("cluster_v1_id"))
	requests := r.During(func() {
		cluster.Converged(demo())
		takeOver(p, cluster).Converged(demo())
		acctest.Equal(t, "the data source's, when off", p.Data(clusterType, values{"name": "demo", "generate_kube_config": false}).String("kube_config"), "")
	})
	acctest.Equal(t, "the writes", acctest.Count(requests, writes), 0)
	acctest.Equal(t, "the kubeconfig", cluster.State["kube_config"], first)
	acctest.Contains(t, p.Data(clusterType, values{"name": "demo"}).String("kube_config"), "token:")

	off := demo("generate_kube_config", false)
	requests = r.During(func() { cluster.Apply(off) })
	acctest.Equal(t, "the writes to turn it off, and the revocations", []int{acctest.Count(requests, writes), acctest.Count(requests, acctest.On("DELETE", "/tokens/"))}, []int{1, 1})
	acctest.Equal(t, "the kubeconfig when off", cluster.State.String("kube_config"), "")
	cluster.Destroy()
}

func TestWhatNamesNoClusterIsAnError(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	_, diags := p.TryData(clusterType, values{"name": "absent"})
	acctest.Contains(t, diags.Errors(), `"fleet-default/absent" not found`)
	for _, id := range []string{"demo", "fleet-default/", "/demo"} {
		acctest.Contains(t, p.Resource(clusterType).TryImport(id).Errors(), "<fleet_namespace>/<name>")
		acctest.Contains(t, p.Resource(machineType).TryImport(id).Errors(), "<fleet_namespace>/<name>")
	}
	acctest.Contains(t, p.Resource(credentialType).TryImport("cc-abcde").Errors(), "cattle-global-data:<name>")
	acctest.Equal(t, "the writes", acctest.Count(r.Requests(), writes), 0)
	p.Create(clusterType, demo())
	acctest.Contains(t, p.Resource(clusterType).TryApply(demo()).Errors(), `import it with the id "fleet-default/demo"`)
}

func TestTheKubeconfigOfAnEarlierClusterOfTheSameNameIsReplaced(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	tokens := func() map[string]map[string]any {
		return r.Select(func(key string) bool { return strings.HasPrefix(key, "token/") })
	}
	before := tokens()
	cluster := p.Create(clusterType, demo())
	for key := range tokens() {
		// As rancher/rancher2 leaves it: good for any cluster.
		edit(r, key, func(token values) { delete(token, "clusterId") })
	}
	acctest.Must(t, provisioning.Clusters(r.Admin()).Delete(t.Context(), cluster.ID()))
	r.Settle()
	id := p.Create(clusterType, demo("generate_kube_config", false)).State.String("cluster_v1_id")

	cluster.Converged(demo())
	acctest.Contains(t, cluster.State.String("kube_config"), "/k8s/clusters/"+id)
	var scopes []any
	for key, token := range tokens() {
		if before[key] == nil {
			scopes = append(scopes, token["clusterId"])
		}
	}
	acctest.Equal(t, "the scopes of the tokens", scopes, []any{id})
	cluster.Destroy()
	acctest.Equal(t, "the tokens at the end", len(tokens()), len(before))
}
