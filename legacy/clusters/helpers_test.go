package clusters_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

type values = acctest.Values

const (
	clusterType = "rancher2_cluster"
	syncType    = "rancher2_cluster_sync"
	proxyType   = "rancher2_cluster_proxy_config_v2"
	driverType  = "rancher2_cluster_driver"
	poolType    = "rancher2_node_pool"
)

// start gives a Rancher whose controllers and rights do not lag, unless options are given.
func start(t *testing.T, options ...standin.Options) (*acctest.Rancher, *acctest.Provider) {
	t.Helper()
	r := acctest.StandIn(t, append(options, standin.Options{Lag: -1, RightsLag: -1})[0])
	return r, r.Provider()
}

var with = acctest.With

func demo(pairs ...any) values { return with(values{"name": "demo"}, pairs...) }

func stored(r *acctest.Rancher, cluster *acctest.Resource) values {
	r.Settle()
	return r.Objects()["cluster/"+cluster.ID()]
}

func edit(r *acctest.Rancher, cluster *acctest.Resource, change func(values)) {
	r.Edit("cluster/"+cluster.ID(), func(object map[string]any) { change(object) })
}

func writes(request acctest.Request) bool { return request.Method != http.MethodGet }

// sent returns the body of the first write that work made.
func sent(t *testing.T, r *acctest.Rancher, work func()) (body values) {
	t.Helper()
	for _, request := range r.During(work) {
		if writes(request) {
			acctest.Must(t, json.Unmarshal(request.Body, &body))
			return body
		}
	}
	t.Fatal("nothing was written")
	return nil
}

// converge applies a configuration, and checks that the next plan is empty.
func converge(cluster *acctest.Resource, config values) acctest.Diagnostics {
	diags := cluster.Apply(config)
	cluster.Converged(config)
	return diags
}
