package workloads_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

type values = acctest.Values

const (
	secretType       = "rancher2_secret_v2"
	configMapType    = "rancher2_config_map_v2"
	storageClassType = "rancher2_storage_class_v2"
	catalogType      = "rancher2_catalog_v2"
	appType          = "rancher2_app_v2"
)

func start(t *testing.T, options ...standin.Options) (*acctest.Rancher, *acctest.Provider) {
	t.Helper()
	r := acctest.StandIn(t, options...)
	return r, r.Provider()
}

var with = acctest.With

// named is the configuration of an object named "a" in the cluster "local".
func named(pairs ...any) values { return with(values{"cluster_id": "local", "name": "a"}, pairs...) }

func stored(r *acctest.Rancher, key string) values {
	r.Settle()
	return r.Objects()[key]
}
