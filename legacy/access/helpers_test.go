package access_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

type values = acctest.Values

const (
	globalRoleType     = "rancher2_global_role"
	templateType       = "rancher2_role_template"
	clusterBindingType = "rancher2_cluster_role_template_binding"
	projectBindingType = "rancher2_project_role_template_binding"
	featureType        = "rancher2_feature"
)

var with = acctest.With

func start(t *testing.T, options ...standin.Options) (*acctest.Rancher, *acctest.Provider) {
	t.Helper()
	r := acctest.StandIn(t, options...)
	return r, r.Provider()
}

func stored(r *acctest.Rancher, key string) values {
	r.Settle()
	return r.Objects()[key]
}

func writes(requests []acctest.Request) int {
	return acctest.Count(requests, func(request acctest.Request) bool { return request.Method != "GET" })
}
