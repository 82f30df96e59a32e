package manual_test

import (
	"regexp"
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/tools/toolbox"
)

func TestManifestExamples(t *testing.T) {
	t.Parallel()
	r := start(t)
	w := workspace(t, r, toolbox.Terraform(), "resources/rancher2_manifest/resource.tf", "data-sources/rancher2_manifest/*.tf")
	w.Env["TF_VAR_database_password"] = "never-in-a-state"
	shown := w.Apply() + w.ReadFile("terraform.tfstate")
	acctest.Equal(t, "the secret", r.Objects()["local/secret/default/database"]["data"], values{"password": "bmV2ZXItaW4tYS1zdGF0ZQ=="})
	acctest.Equal(t, "whether it shows", strings.Contains(shown, "never-in-a-state") || strings.Contains(shown, "bmV2ZXItaW4tYS1zdGF0ZQ"), false)
	acctest.Equal(t, "the output", w.State()["output"]["cluster_uid"], r.Objects()["local/namespace/kube-system"]["uuid"])

	r.Edit("local/networking.k8s.io.networkpolicy/default/same-namespace", func(o map[string]any) { values(o).Set("spec.podSelector.matchLabels.app", "one") })
	changed := regexp.MustCompile(`(?m)^ {10}([-+]) +(.*)$`).FindAllString(w.Apply(), -1)
	acctest.Equal(t, "the lines of the plan", strings.Fields(strings.Join(changed, " ")), strings.Fields("- podSelector: {matchLabels: {app: one}} + podSelector: {}"))
	w.Converged()
}
