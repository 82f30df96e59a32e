//go:build unix

package bench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

const kindVariables = `
variable "prefix" {}
variable "cluster" {}
variable "project" { default = "" }
`

// kind is one configuration of testdata/kinds.
type kind struct {
	name string
	// oursOnly is set for a type that the incumbent lacks, and readOnly for a configuration that creates nothing.
	oursOnly, readOnly bool
	// prepare makes what the configuration needs. It is not timed.
	prepare func(b *testing.B, c contestant, p *acctest.Provider)
}

// BenchmarkKinds runs many objects of one kind at a time under Terraform, on the stand-in or on a real Rancher.
func BenchmarkKinds(b *testing.B) {
	for _, k := range []kind{
		{name: "cloud_credential"},
		{name: "token"},
		{name: "machine_config_v2"},
		{name: "fleet_cluster_group", oursOnly: true},
		{name: "manifest", oursOnly: true},
		{name: "app_v2", prepare: withCatalog},
		{name: "namespace_data", readOnly: true, prepare: withNamespaces},
		{name: "members", oursOnly: true, prepare: withProject},
		{name: "bindings", prepare: withProject},
	} {
		b.Run(k.name, func(b *testing.B) { bothProviders(b, k.run) })
	}
}

func (k kind) run(b *testing.B, c contestant) {
	if k.oursOnly && c.Env["METER_PROGRAM"] != acctest.Binary(b) {
		return
	}
	c.Config(kindVariables + fixture(b, filepath.Join("kinds", k.name+".tf")))
	c.Env["TF_VAR_prefix"], c.Env["TF_VAR_cluster"] = acctest.Name("bench"), c.rancher.Downstream()
	if k.prepare != nil {
		k.prepare(b, c, c.rancher.Provider())
	}
	if k.readOnly {
		c.measure(b, "plan", "plan")
		return
	}
	c.measure(b, "apply", "apply", "-auto-approve")
	c.measure(b, "plan", "plan")
	c.measure(b, "destroy", "destroy", "-auto-approve")
}

func withProject(_ *testing.B, c contestant, p *acctest.Provider) {
	project := p.Disposable("rancher2_project")
	project.Apply(values{"cluster_id": c.Env["TF_VAR_cluster"], "name": c.Env["TF_VAR_prefix"], "force_destroy": true})
	c.Env["TF_VAR_project"] = project.ID()
}

// withNamespaces makes a project with 200 namespaces, which are deleted with it.
func withNamespaces(b *testing.B, c contestant, p *acctest.Provider) {
	withProject(b, c, p)
	acctest.TenAtATime(200, func(i int) {
		p.Create("rancher2_namespace", values{
			"project_id": c.Env["TF_VAR_project"], "name": fmt.Sprint(c.Env["TF_VAR_prefix"], "-", i),
		})
	})
}

func withCatalog(_ *testing.B, c contestant, p *acctest.Provider) {
	cluster, name := c.Env["TF_VAR_cluster"], c.Env["TF_VAR_prefix"]
	p.Disposable("rancher2_namespace").Apply(values{"project_id": cluster + ":", "name": name})
	p.Disposable("rancher2_catalog_v2").Apply(values{"cluster_id": cluster, "name": name, "url": c.rancher.ChartRepo()})
}

// BenchmarkThousand plans 1,001 objects from 50 ms away, on the stand-in or on a real Rancher.
// Both providers plan the same state, which this provider has applied.
func BenchmarkThousand(b *testing.B) {
	const teams = 143
	near := acctest.Any(b)
	configure := func(w *acctest.Workspace) {
		acctest.Must(b, os.CopyFS(filepath.Join(w.Dir, "team"), os.DirFS(filepath.Join("testdata", "team"))))
		w.Config(fmt.Sprintf(`
variable "prefix" {}
module "team" {
  source = "./team"
  count  = %d
  name   = "${var.prefix}-${count.index}"
}`, teams))
		w.Run("get")
	}
	owner := near.Workspace()
	owner.Env["TF_VAR_prefix"] = acctest.Name("bench")
	configure(owner)
	defer owner.Run("destroy", "-auto-approve", "-parallelism=30")
	owner.Run("apply", "-auto-approve", "-parallelism=30")

	farOff := func(b *testing.B) (*acctest.Rancher, *traffic) {
		counting, seen := counted(b, near)
		return distant(b, counting, farAway), seen
	}
	bothProvidersOn(b, farOff, func(b *testing.B, c contestant) {
		c.Env["TF_VAR_prefix"] = owner.Env["TF_VAR_prefix"]
		configure(c.Workspace)
		c.WriteFile("terraform.tfstate", owner.ReadFile("terraform.tfstate"))
		c.measure(b, "plan", "plan")
		c.measure(b, "no-refresh", "plan", "-refresh=false")
	})
}
