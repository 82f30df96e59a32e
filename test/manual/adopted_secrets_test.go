package manual_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/samples"
	"terraform-provider-rancher2/tools/toolbox"
)

// A generated configuration has no sensitive value. It must plan nothing, or else be refused for arguments that the guide names.
func TestAListedObjectPlansNothingUnlessTheGuideNamesWhatToAdd(t *testing.T) {
	t.Parallel()
	guide, missing := read(t, "../../templates/guides/adopting.md.tmpl"), regexp.MustCompile(`One of (\w+) and|argument "(\w+)" is required`)
	for _, sample := range samples.All() {
		// A set has an identity and no list.
		if _, listed := catalog.IdentityOf(sample.Type); !listed || sample.Type == "rancher2_manifest_set" {
			continue
		}
		for n := range sample.Walks() {
			t.Run(fmt.Sprint(sample.Name(), "/", n), func(t *testing.T) {
				t.Parallel()
				r := sample.StandIn(t)
				p := r.Provider()
				made, adopted := p.Create(sample.Type, sample.Walk(t, r, p, n).Config(samples.Set)), p.Resource(sample.Type)
				r.Settle()
				acctest.Equal(t, "the import's errors", adopted.TryImportIdentity(made.Identity()).Errors(), "")
				plan := adopted.TryPlan(adopted.Generated())
				acctest.Equal(t, "the changes", strings.Join(plan.Changed, " "), "")
				for line := range strings.Lines(plan.Diagnostics.Errors()) {
					if name := missing.FindStringSubmatch(line); name == nil || !strings.Contains(guide, "`"+name[1]+name[2]+"`") {
						t.Errorf("the guide does not prepare for this: %s", line)
					}
				}
			})
		}
	}
}

func TestAnAdoptedSecretStaysUntilAConfigurationSetsIt(t *testing.T) {
	t.Parallel()
	const typeName, password = "rancher2_machine_config_v2", "vsphere_config.0.ssh_password"
	r := start(t)
	p := r.Provider()
	id := p.Create(typeName, values{"generate_name": "pool", "vsphere_config": values{"ssh_password": "hunter"}}).ID()
	adopted := p.Import(typeName, id)
	config := values{"generate_name": "pool", "vsphere_config": values{"cpu_count": "8"}}
	for _, step := range []struct{ given, want any }{{nil, "hunter"}, {"other", "other"}, {nil, "tcuser"}} {
		next := acctest.With(config, "vsphere_config.ssh_password", step.given)
		adopted.Apply(next)
		adopted.Converged(next)
		acctest.Equal(t, "the password", adopted.State.Get(password), step.want)
	}
}

func TestTheCopyThatKubectlKeepsOfASecretIsInNoState(t *testing.T) {
	t.Parallel()
	const typeName, key = "rancher2_secret_v2", "kubectl.kubernetes.io/last-applied-configuration"
	p := start(t).Provider()
	where := values{"cluster_id": "local", "namespace": "default", "name": "db"}
	own := acctest.With(where, "data", values{"a": "b"}, "annotations", values{key: "the copy", "team": "shop"})
	made := p.Create(typeName, own)
	made.Converged(own)
	for _, state := range []values{p.Import(typeName, made.ID()).State, p.Data(typeName, where)} {
		acctest.Equal(t, "the annotations", state["annotations"], values{"team": "shop"})
	}
}

// The project is a part of its identity, which only the SDKs and not Terraform hold to be fixed.
func TestTerraformLetsASecretFollowItsNamespace(t *testing.T) {
	t.Parallel()
	r := start(t)
	from, to := samples.DefaultProject(t, r), r.Provider().Create("rancher2_project", values{"cluster_id": "local", "name": "Shop"}).ID()
	w := workspace(t, r, toolbox.Terraform())
	for _, project := range []string{from, to} {
		w.Config(fmt.Sprintf(`
resource "rancher2_namespace" "web" {
  name       = "web"
  project_id = %q
}
resource "rancher2_secret" "db" {
  name         = "db"
  project_id   = rancher2_namespace.web.project_id
  namespace_id = rancher2_namespace.web.id
  data         = { a = base64encode(%[1]q) }
}`, project)).Apply()
	}
	acctest.Contains(t, w.Apply(), "0 added, 0 changed, 0 destroyed")
	acctest.Equal(t, "the secret's project", w.State()["rancher2_secret.db"]["project_id"], to)
}
