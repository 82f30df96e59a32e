package manual_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
	"terraform-provider-rancher2/tools/toolbox"
)

func TestActionExamplesAndTheRestore(t *testing.T) {
	t.Parallel()
	r := acctest.StandIn(t, standin.Options{RightsLag: -1})
	w := workspace(t, r, toolbox.Terraform(), "actions/*/action.tf")
	w.Env["TF_VAR_kubernetes_version"] = "v1.33.1+rke2r1"
	w.Apply()
	w.Env["TF_VAR_kubernetes_version"] = "v1.34.1+rke2r1"
	taken := regexp.MustCompile(`The snapshot is "(.*)"`).FindStringSubmatch(w.Apply())
	if taken == nil {
		t.Fatal("the upgrade took no snapshot")
	}
	w.Env["TF_VAR_snapshot"] = taken[1]
	for _, example := range glob(t, "actions/*/action.tf") {
		if flag := regexp.MustCompile(`-invoke=\S+`).FindString(read(t, example)); flag != "" {
			acctest.Contains(t, w.Apply(flag), "1 invoked")
		}
	}
	w.Converged()

	// With etcd down no snapshot can be taken, and the restore must not need one.
	r.FailPlans("fleet-default/shop", "etcd-snapshot save")
	w.Env["TF_VAR_restore"] = `{ name = "` + taken[1] + `", generation = 1 }`
	acctest.Contains(t, w.Apply(), "will be rolled back", "1 changed")
	delete(w.Env, "TF_VAR_restore")
	w.Apply("-var", "snapshot_first=false")

	acctest.Must(t, os.Remove(filepath.Join(w.Dir, "rancher2_take_etcd_snapshot-action.tf")))
	w.Env["TF_VAR_incident"] = "2999-01-01T00:00:00Z"
	w.Config(read(t, examples+"/guides/restore/main.tf")).Apply()
	cluster := values(r.Objects()["local/provisioning.cattle.io.cluster/fleet-default/shop"])
	acctest.Equal(t, "the snapshot to restore", cluster.Get("spec.rkeConfig.etcdSnapshotRestore.name"), taken[1])
	w.Converged()
}

// Neither of these has actions, and the first has no write-only arguments or identities either.
func TestOlderCLIsUseTheTypesThatHaveActions(t *testing.T) {
	t.Parallel()
	for _, cli := range []toolbox.Tool{toolbox.OldTerraform(), toolbox.OpenTofu()} {
		w := workspace(t, start(t), cli, "resources/rancher2_fleet_helm_op/resource.tf", "data-sources/rancher2_manifest/*.tf")
		w.Config(regexp.MustCompile(`(?s)\nvariable.*`).ReplaceAllString(read(t, examples+"/resources/rancher2_manifest/resource.tf"), ""))
		acctest.Contains(t, w.Apply(), "2 added")
		w.Converged()
	}
}
