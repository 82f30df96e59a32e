package scenarios

import (
	"testing"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func clusters() []Scenario {
	return []Scenario{
		{Name: "cloud-credential", Prefix: "cc"},
		{Name: "cluster-driver", Prefix: "cld"},
		// As on Rancher, a new cluster is active for some seconds. The incumbent's create ends only if it sees that.
		{Name: "cluster-imported", Prepare: allowScheduling, Options: standin.Options{Lag: 700 * time.Millisecond}},
		{Name: "cluster-oke", Prepare: activate("kontainerDriver/oraclecontainerengine")},
		{Name: "cluster-rke1-refused", Fails: map[string]string{"1-create": "left Rancher in 2.12"}},
		{Name: "cluster-v2-custom", Prepare: func(t testing.TB, r *acctest.Rancher) {
			allowScheduling(t, r)
			// The webhook wants the S3 credential that the configuration names.
			r.Put("cloudCredential", "cattle-global-data:cc-fake", shared.Object{"name": "fake", "s3credentialConfig": map[string]any{}})
		}},
		{Name: "cluster-v2-edges", Fails: map[string]string{"2-update": `cluster "fleet-default/cve-does-not-exist" not found`}},
		{Name: "machine-config-google", Prepare: activate("nodeDriver/google")},
		{Name: "machine-config-linode-harvester", Prepare: activate("nodeDriver/linode")},
		{Name: "machine-config-openstack", Prepare: activate("nodeDriver/openstack")},
		{Name: "node-pool-lookup", Fails: map[string]string{"1-create": "left Rancher in 2.12"}},
	}
}

func allowScheduling(_ testing.TB, r *acctest.Rancher) {
	r.Edit("feature/cluster-agent-scheduling-customization", func(feature map[string]any) { feature["value"] = true })
}

func activate(key string) func(testing.TB, *acctest.Rancher) {
	return func(_ testing.TB, r *acctest.Rancher) { r.ActivateDriver(key) }
}
