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

func TestAManifestThatIsUnknownInThePlan(t *testing.T) {
	t.Parallel()
	r := start(t)
	w := workspace(t, r, toolbox.Terraform()).Config(`
variable "name" { default = "first" }
variable "other" { default = 1 }
resource "terraform_data" "late" { input = { name = var.name, other = var.other } }
resource "rancher2_manifest" "a" {
  cluster_id = "local"
  manifest   = yamlencode({ apiVersion = "v1", kind = "ConfigMap", metadata = { name = terraform_data.late.output.name } })
}
variable "suffix" { default = "one" }
resource "terraform_data" "suffix" { input = var.suffix }
resource "rancher2_manifest" "b" {
  cluster_id = "local"
  manifest   = yamlencode({ apiVersion = "v1", kind = "ConfigMap", metadata = { name = "b-${terraform_data.suffix.output}" } })
  lifecycle { replace_triggered_by = [terraform_data.suffix] }
}`)
	exists := func(name string) bool { return r.Objects()["local/configmap/default/"+name] != nil }
	w.Apply()
	w.Apply("-var=other=2", "-var=suffix=two")
	acctest.Equal(t, "what exists after a triggered replacement", []bool{exists("b-one"), exists("b-two")}, []bool{false, true})
	_, err := w.Try("apply", "-auto-approve", "-var=name=second")
	acctest.Equal(t, "the failure, and what exists", []bool{err != nil, exists("first"), exists("second")}, []bool{true, true, false})
	w.Apply("-var=name=second")
	acctest.Equal(t, "what exists after the next apply", []bool{exists("first"), exists("second")}, []bool{false, true})
}
