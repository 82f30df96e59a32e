package scenarios

import (
	"testing"
	"time"

	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func clusters() []Scenario {
	const scheduling = "cluster-agent-scheduling-customization"
	return []Scenario{
		{Name: "cloud-credential", Prefix: "cc"},
		{Name: "cloud-credential-google", LeftOut: needsDriver},
		{Name: "cloud-credential-linode-harvester", LeftOut: needsDriver},
		{Name: "cloud-credential-openstack", LeftOut: needsDriver},
		{Name: "cluster-aks", LeftOut: needsCloud},
		{Name: "cluster-aks-timeout", LeftOut: needsCloud},
		{Name: "cluster-eks", LeftOut: needsCloud},
		{Name: "cluster-gke", LeftOut: needsCloud},
		{Name: "cluster-hosted-imported", LeftOut: needsCloud},
		{Name: "cluster-proxy-config", Prefix: "c-clpxy"},
		{Name: "cluster-proxy-config-lookup", Prefix: "cpl"},
		{Name: "cluster-rke2-k3s", LeftOut: "it needs running RKE2 and K3s clusters to import and upgrade"},
		{Name: "cluster-sync", Prefix: "cls"},
		{Name: "cluster-v2-pool-insert", LeftOut: needsCloud},
		{Name: "cluster-v2-pools", LeftOut: needsCloud},
		{Name: "cluster-v2-unknown-ref", LeftOut: needsCloud},
		{Name: "machine-config", Prefix: "mc"},
		{Name: "machine-config-azure", Prefix: "mca"},
		{Name: "node-driver", Prefix: "ndcustom"},
		{Name: "cluster-driver", Prefix: "cld"},
		// As on Rancher, a new cluster is active for some seconds. The incumbent's create ends only if it sees that.
		{Name: "cluster-imported", Prefix: "cli", Feature: scheduling, Options: standin.Options{Lag: 700 * time.Millisecond}},
		{Name: "cluster-oke", LeftOut: needsCloud, Prepare: activate("kontainerDriver/oraclecontainerengine")},
		{Name: "cluster-rke1-refused", Prefix: "clr", Fails: map[string]string{"1-create": "removed in Rancher 2.12"}},
		{Name: "cluster-v2-custom", LeftOut: "it names an S3 credential and a snapshot that do not exist", Feature: scheduling, Prepare: func(_ testing.TB, r *acctest.Rancher) {
			// The webhook wants the S3 credential that the configuration names.
			r.Put("cloudCredential", "cattle-global-data:cc-fake", wire.Object{"name": "fake", "s3credentialConfig": map[string]any{}})
			// A restore must name one of the cluster's snapshots.
			r.PutAt("local/rke.cattle.io.etcdsnapshot/fleet-default/cv2-fake-snapshot", wire.Object{
				"metadata": map[string]any{}, "spec": map[string]any{"clusterName": "cv2-full"}, "snapshotFile": map[string]any{"status": "successful"},
			})
		}},
		{Name: "cluster-v2-edges", Prefix: "cve", Fails: map[string]string{"2-update": `-does-not-exist" not found`}},
		{Name: "machine-config-google", LeftOut: needsDriver, Prepare: activate("nodeDriver/google")},
		{Name: "machine-config-linode-harvester", LeftOut: needsDriver, Prepare: activate("nodeDriver/linode")},
		{Name: "machine-config-openstack", LeftOut: needsDriver, Prepare: activate("nodeDriver/openstack")},
		{Name: "node-pool-lookup", Prefix: "npl", Fails: map[string]string{"1-create": "removed in Rancher 2.12"}},
	}
}

func activate(key string) func(testing.TB, *acctest.Rancher) {
	return func(_ testing.TB, r *acctest.Rancher) { r.ActivateDriver(key) }
}
