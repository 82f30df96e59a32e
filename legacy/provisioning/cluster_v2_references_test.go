package provisioning_test

import (
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestWhatAClusterNamesMustExist(t *testing.T) {
	t.Parallel()
	good := withPools(pool("a"))
	files := func(kind string) values {
		return with(good, "rke_config.machine_selector_files.file_sources."+kind+".name", "gone")
	}
	for name, c := range map[string]struct {
		config values
		want   []string
	}{
		"machine config":     {withPools(pool("a"), pool("typo")), []string{`machine_config of pool "typo"`, `"nc-typo", which does not exist`}},
		"kind":               {withPools(pool("a", "machine_config.kind", "DigitalConfig")), []string{`"DigitalConfig"`, "no active node driver"}},
		"kind's case":        {withPools(pool("a", "machine_config.kind", "DigitalOceanConfig")), []string{`spells "DigitaloceanConfig"`}},
		"pool's credential":  {withPools(pool("a", "cloud_credential_secret_name", "cattle-global-data:cc-gone")), []string{`of pool "a"`, "cc-gone"}},
		"default credential": {with(good, "cloud_credential_secret_name", "cattle-global-data:cc-gone"), []string{"cloud_credential_secret_name", "cc-gone"}},
		"credential's name":  {with(good, "cloud_credential_secret_name", "cloud"), []string{`has the id "cattle-global-data:cc-cloud"`}},
		"S3 credential": {
			with(good, "rke_config.etcd.s3_config", values{"bucket": "b", "endpoint": "e", "cloud_credential_name": "cattle-global-data:cc-gone"}), []string{"s3_config", "cc-gone"},
		},
		"registry's secret": {
			with(good, "rke_config.registries.configs", values{"hostname": "r.example.test", "auth_config_secret_name": "gone"}), []string{"auth_config_secret_name", `secret "gone"`},
		},
		"files' secret":     {files("secret"), []string{"machine_selector_files", `secret "gone"`}},
		"files' config map": {files("configmap"), []string{"machine_selector_files", `config map "gone"`}},
		"snapshot":          {with(good, "rke_config.etcd_snapshot_restore", values{"name": "gone", "generation": 1}), []string{`etcd snapshot "gone"`}},
	} {
		virtually(t, name, func(t *testing.T) {
			r, p := startWithMachines(t, standin.Options{InMemory: true})
			r.Put("cloudCredential", "cattle-global-data:cc-cloud", values{"name": "cloud"})
			cluster := p.Resource(clusterType)
			refused := func() {
				requests := r.During(func() { acctest.Contains(t, cluster.TryApply(c.config).Errors(), c.want...) })
				acctest.Equal(t, "the writes", acctest.Count(requests, writes), 0)
			}
			refused()
			cluster.Apply(good)
			refused()
			cluster.Converged(good)
		})
	}
}

func TestAReferenceThatCannotBeSeenFailsWithRanchersOwnWords(t *testing.T) {
	t.Parallel()
	virtually(t, "standard user", func(t *testing.T) {
		r, _ := startWithMachines(t, standin.Options{InMemory: true})
		cluster := asStandardUser(r).Resource(clusterType)
		started := time.Now()
		acctest.Contains(t, cluster.TryApply(withPools(pool("typo"))).Errors(), `"nc-typo" not found`)
		cluster.Apply(withPools(pool("a")))
		acctest.Contains(t, cluster.TryApply(withPools(pool("a"), pool("typo"))).Errors(), `"nc-typo" not found`)
		if took := time.Since(started); took > 10*time.Minute {
			t.Errorf("the failures took %s", took)
		}
	})
}

func TestTheSecretsOfAClusterWithoutPoolsMayComeLater(t *testing.T) {
	t.Parallel()
	_, p := start(t)
	config := demo("rke_config.registries.configs", values{"hostname": "r.example.test", "auth_config_secret_name": "later"})
	acctest.Contains(t, p.Resource(clusterType).Apply(config).Warnings(), `secret "later"`)
}

func TestAClusterThatCouldNeverStartFailsThePlan(t *testing.T) {
	t.Parallel()
	r, p := start(t)
	for _, version := range []string{"", " \n"} {
		acctest.Contains(t, p.Resource(clusterType).TryPlan(demo("kubernetes_version", version)).Diagnostics.Errors(), "kubernetes_version is empty", "use rancher2_cluster")
	}
	p.Resource(clusterType).Plan(demo("kubernetes_version", acctest.Unknown))
	acctest.Contains(t, p.Resource(clusterType).Validate(withPools(pool("a", "worker_role", false))).Errors(), `pool "a"`, "worker_role")
	p.Resource(clusterType).Plan(withPools(pool("a", "worker_role", acctest.Unknown)))

	cluster, versionless := p.Create(clusterType, demo()), demo("kubernetes_version", "")
	acctest.Contains(t, cluster.TryPlan(versionless).Diagnostics.Errors(), "kubernetes_version is empty")
	r.Settle()
	edit(r, clusterKey, func(o values) { o.Delete("spec.kubernetesVersion") })
	cluster.Converged(versionless)
}

func TestAPlanSaysWhichMachinesItReplaces(t *testing.T) {
	t.Parallel()
	_, p := startWithMachines(t)
	config := func(size string) values { return machine("digitalocean_config", values{"size": size}) }
	made := p.Create(machineType, config("small"))
	acctest.Equal(t, "the warnings while no pool uses it", made.Plan(config("large")).Diagnostics.Warnings(), "")

	using := func(name string) values { return pool(name, "machine_config.name", made.State["name"]) }
	cluster := p.Create(clusterType, withPools(using("x"), pool("a"), using("y")))
	acctest.Contains(t, made.Plan(config("large")).Diagnostics.Warnings(), "replaces every machine", "demo/x, demo/y.")
	acctest.Contains(t, made.Plan(config(acctest.Unknown)).Diagnostics.Warnings(), "replaces every machine")
	acctest.Equal(t, "the warnings for a label", made.Plan(with(config("small"), "labels", values{"a": "b"})).Diagnostics.Warnings(), "")

	acctest.Contains(t, cluster.Plan(withPools(using("x"), using("a"), using("y"))).Diagnostics.Warnings(), `Pool "a"`, "replaces every machine")
	acctest.Contains(t, cluster.Plan(withPools(using("x"), pool("a"), using("z"))).Diagnostics.Warnings(), `deletes the pool "y"`, "all its machines")
	acctest.Equal(t, "the warnings for a new pool", cluster.Plan(withPools(pool("b"), using("x"), pool("a"), using("y"))).Diagnostics.Warnings(), "")
}
