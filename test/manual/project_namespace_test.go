package manual_test

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/toolbox"
)

func TestProjectNamespaceExample(t *testing.T) {
	t.Parallel()
	r := start(t)
	namespace := r.Provider().Create("rancher2_namespace", values{"name": "monitoring", "project_id": "local:"})
	w := workspace(t, r, toolbox.Terraform(), "resources/rancher2_project_namespace/resource.tf")
	w.Apply()
	w.Converged()
	namespace.Refresh()
	acctest.Equal(t, "the project", namespace.State["project_id"], w.State()["rancher2_project.platform"]["id"])
	w.Destroy()
	namespace.Refresh()
	acctest.Equal(t, "the project after a destroy", namespace.State["project_id"], "local:")
}
