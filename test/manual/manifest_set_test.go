package manual_test

import (
	_ "embed"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
	"terraform-provider-rancher2/tools/toolbox"
)

//go:embed testdata/add-on.yaml
var addOnFile string

// addOn stands for the vendor's file that the examples read.
func addOn(name string) string { return strings.ReplaceAll(addOnFile, "NAME", name) }

func TestManifestSetAndPatchExamples(t *testing.T) {
	t.Parallel()
	r := start(t)
	r.AddSystemObjects("local")
	w := workspace(t, r, toolbox.Terraform(), "resources/rancher2_manifest_set/resource.tf", "resources/rancher2_manifest_patch/resource.tf", "guides/manifests/address.tf")
	w.WriteFile("cert-manager.yaml", addOn("certs"))
	shown := w.Apply()
	const account = "local/serviceaccount/default/default"
	acctest.Equal(t, "the pull secrets", r.Objects()[account]["imagePullSecrets"], []values{{"name": "registry"}})
	acctest.Equal(t, "the address", w.State()["output"]["address"], "192.0.2.10")

	w.WriteFile("cert-manager.yaml", strings.NewReplacer("90d", "30d", "ons-key", "ons-next-key").Replace(addOn("certs")))
	update := w.Apply()
	acctest.Contains(t, update, `~ lifetime = "90d" -> "30d"`, `~ key = "(sensitive value, revision 1)" -> "(sensitive value, revision 2)"`, "(5 unchanged elements hidden)")
	for _, secret := range []string{"the-add-ons", "dGhlLWFkZC1vbnMt"} {
		acctest.Equal(t, "whether the Secret's value shows", strings.Contains(shown+update, secret), false)
	}

	name := w.State()["rancher2_manifest_set.shop"].String("name")
	w.Run("state", "rm", "rancher2_manifest_set.shop", "rancher2_manifest_patch.pull_secret")
	r.Edit(account, func(o map[string]any) { delete(o, "imagePullSecrets") })
	for _, path := range glob(t, "resources/rancher2_manifest_*/import-by-identity.tf") {
		w.WriteFile("import-"+filepath.Base(filepath.Dir(path))+".tf", strings.Replace(read(t, path), "set-abcdefghijkl", name, 1))
	}
	acctest.Contains(t, w.Apply(), "2 imported, 0 added, 2 changed, 0 destroyed")
	w.Converged()
	w.Destroy()
	acctest.Equal(t, "the account and its pull secrets", []any{r.Objects()[account] != nil, r.Objects()[account]["imagePullSecrets"]}, []any{true, nil})
	acctest.Equal(t, "whether the namespace is left", r.Objects()["local/namespace/shop"] != nil, false)
}

func TestMovingToAManifestSetDeletesNothing(t *testing.T) {
	t.Parallel()
	r := start(t)
	// There is no kubectl provider here, so single manifests play its part.
	w := workspace(t, r, toolbox.Terraform()).Config(`
resource "rancher2_manifest" "cert_manager" {
  for_each   = { for i, text in split("\n---\n", file("cert-manager.yaml")) : i => text if i > 0 && !strcontains(text, "Secret") }
  cluster_id = "local"
  manifest   = each.value
}`)
	w.WriteFile("cert-manager.yaml", addOn("certs"))
	w.Apply()
	w.Config(strings.ReplaceAll(read(t, glob(t, "guides/manifests/moving.tf")[0]), "kubectl_manifest", "rancher2_manifest"))
	acctest.Equal(t, "the deletions", acctest.Count(r.During(func() { w.Apply() }), acctest.On("DELETE", "")), 0)
	w.Converged()
}

// What the provider's destroy is told of a replacement depends on the CLI, so this needs the real ones.
func TestATaintedManifestSetKeepsItsObjects(t *testing.T) {
	t.Parallel()
	for _, cli := range []toolbox.Tool{toolbox.Terraform(), toolbox.OldTerraform(), toolbox.OpenTofu()} {
		r := start(t)
		w := workspace(t, r, cli, "resources/rancher2_manifest_set/resource.tf")
		failHalfWay := func() {
			w.WriteFile("cert-manager.yaml", addOn("certs"))
			defer r.Inject(standin.Fault{Status: 422, Match: acctest.On("PATCH", "/issuers/default")})()
			output, _ := w.Try("apply", "-auto-approve")
			acctest.Contains(t, output, "keeps them and carries on")
		}
		deletions := func(args ...string) int {
			return acctest.Count(r.During(func() { w.Run(append(args, "-auto-approve")...) }), acctest.On("DELETE", ""))
		}
		failHalfWay()
		acctest.Equal(t, "the deletions of the next apply", deletions("apply"), 0)
		acctest.Equal(t, "the deletions of a replacement", deletions("apply", "-replace=rancher2_manifest_set.cert_manager"), 7)
		w.Destroy()
		failHalfWay()
		acctest.Equal(t, "the deletions of a destroy, with the other set's", deletions("destroy"), 8)
	}
}

func TestAClaimIsReplacedOnlyOnRequest(t *testing.T) {
	t.Parallel()
	r := start(t)
	w := workspace(t, r, toolbox.Terraform()).Config(`
variable "class" { default = "first" }
resource "rancher2_manifest" "claim" {
  cluster_id = "local"
  manifest   = yamlencode({ apiVersion = "v1", kind = "PersistentVolumeClaim", metadata = { name = "data" }, spec = { storageClassName = var.class } })
}
resource "rancher2_manifest" "job" {
  cluster_id = "local"
  manifest   = yamlencode({ apiVersion = "batch/v1", kind = "Job", metadata = { name = "run" }, spec = { template = { metadata = { name = var.class } } } })
}`)
	w.Apply()
	output, _ := w.Try("apply", "-auto-approve", "-var=class=second")
	acctest.Contains(t, output, "rancher2_manifest.job must be replaced", "Error: Cannot update", "apply with -replace")
	acctest.Contains(t, w.Apply("-var=class=second", "-replace=rancher2_manifest.claim"), "1 added, 0 changed, 1 destroyed")
}

// The guide's other files need a cloud, and a Rancher that has not been bootstrapped.
func TestAccPlatformGuidesAddOn(t *testing.T) {
	t.Parallel()
	r := acctest.Any(t)
	w := workspace(t, r, toolbox.Terraform())
	example := read(t, glob(t, "guides/platform/addons.tf")[0])
	w.Config(strings.Replace(example, "rancher2_cluster_v2.production.cluster_v1_id", strconv.Quote(r.Downstream()), 1))
	w.WriteFile("cert-manager.yaml", addOn(acctest.Name("add-on")))
	w.Apply()
	w.Converged()
	acctest.Equal(t, "the objects", len(w.State()["rancher2_manifest_set.cert_manager"].Object("objects")), 7)
	if acctest.Real() {
		// Rancher's v1 API can lock up when a definition is deleted within seconds of its creation.
		time.Sleep(30 * time.Second)
	}
	w.Destroy()
}

// The new set is created first here, and the destroy of the old one must not take its objects.
func TestATaintedManifestSetThatIsCreatedBeforeItIsDestroyed(t *testing.T) {
	t.Parallel()
	r := start(t)
	w := workspace(t, r, toolbox.Terraform()).Config(`
variable "adopt" { default = false }
resource "rancher2_manifest_set" "certs" {
  cluster_id     = "local"
  content        = file("cert-manager.yaml")
  adopt_existing = var.adopt
  lifecycle { create_before_destroy = true }
}`)
	w.WriteFile("cert-manager.yaml", addOn("certs"))
	lift := r.Inject(standin.Fault{Status: 422, Match: acctest.On("PATCH", "/issuers/default")})
	output, _ := w.Try("apply", "-auto-approve")
	acctest.Contains(t, output, "Error: Cannot create")
	lift()
	requests := r.During(func() {
		output, _ = w.Try("apply", "-auto-approve")
		acctest.Contains(t, output, "belongs to the set")
		w.Apply("-var=adopt=true")
	})
	acctest.Equal(t, "the deletions", acctest.Count(requests, acctest.On("DELETE", "")), 0)
	w.Converged("-var=adopt=true")
}
