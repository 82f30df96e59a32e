package manual_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
	"terraform-provider-rancher2/tools/toolbox"
)

func TestFleetExamples(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t, standin.Options{RightsLag: -1})
	w := workspace(t, r, toolbox.Terraform(), "resources/rancher2_fleet_*/resource.tf")
	acctest.Contains(t, w.Apply(), "4 added")
	w.Converged()
	acctest.Equal(t, "the chart's version", w.State()["rancher2_fleet_helm_op.web"]["resolved_version"], "6.9.0")
	acctest.Equal(t, "the repository's targets",
		values(r.Objects()["local/fleet.cattle.io.gitrepo/fleet-default/platform"]).Get("spec.targets"), []values{{"clusterSelector": values{}}})
	acctest.Contains(t, w.Destroy(), "4 destroyed")
}
