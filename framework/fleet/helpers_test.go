package fleet_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

type values = acctest.Values

const (
	workspace, gitRepo   = "rancher2_fleet_workspace", "rancher2_fleet_git_repo"
	helmOp, clusterGroup = "rancher2_fleet_helm_op", "rancher2_fleet_cluster_group"
)

func play(t *testing.T, options standin.Options, test func(*testing.T, *acctest.Rancher, *acctest.Provider)) {
	t.Helper()
	t.Parallel()
	acctest.OnVirtualClock(t, options, func(t *testing.T, r *acctest.Rancher) { test(t, r, r.Provider()) })
}

func repo(pairs ...any) values {
	return acctest.With(values{"name": "apps", "workspace": "fleet-local", "repo": "https://git.example.test/apps.git"}, pairs...)
}

func chart(pairs ...any) values {
	return acctest.With(values{"name": "web", "workspace": "fleet-local", "repo": "https://charts.example.test", "chart": "scn-web"}, pairs...)
}

// stored returns one of Fleet's objects in fleet-local, or nil.
func stored(r *acctest.Rancher, kind, name string) values {
	return r.Objects()["local/fleet.cattle.io."+kind+"/fleet-local/"+name]
}
