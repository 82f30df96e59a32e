package manual_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/toolbox"
)

func TestRegistrationTokenExample(t *testing.T) {
	t.Parallel()
	w := workspace(t, start(t), toolbox.Terraform(), "resources/rancher2_cluster_registration_token/resource.tf")
	w.Apply()
	w.Converged()
	token := w.State()["rancher2_cluster_registration_token.boot"].String("token")
	acctest.Contains(t, w.Run("output", "-raw", "node_command"), "--token "+token+" ")
}
