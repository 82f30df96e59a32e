package provisioning_test

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/shared/provisioning"
	"terraform-provider-rancher2/test/kit/acctest"
)

// asServiceAccount is the Rancher as a standard user sees it, with a token from rancher2_service_account_token.
func asServiceAccount(r *acctest.Rancher) *acctest.Rancher {
	_, account := r.NewUser("user")
	token := r.Provider().Create("rancher2_service_account_token", values{"username": account.Username, "password": account.Password, "ttl": 24 * 3600})
	return r.WithEnv("RANCHER_TOKEN_KEY", token.State.String("token"))
}

func TestAccAStandardUserRunsAClusterFromProvisioningToDestroy(t *testing.T) {
	acctest.Anywhere(t, func(t *testing.T, r *acctest.Rancher) {
		older, newer := r.NeedsNode()
		user := asServiceAccount(r)
		p := user.Provider()
		config := values{"name": acctest.Name("journey"), "kubernetes_version": older, "rke_config": values{"machine_global_config": "cni: calico"}}
		cluster := p.Resource(clusterType)
		defer cluster.Destroy()
		cluster.Apply(config)
		user.JoinNode(cluster)
		cluster.Converged(config)
		target, v3ID := values{"cluster_id": cluster.ID()}, cluster.State.String("cluster_v1_id")
		plane := func() values { return controlPlane(t, user, cluster.ID()) }
		acctest.Equal(t, "the data source's cluster", p.Data(clusterType, values{"name": config["name"], "generate_kube_config": false})["cluster_v1_id"], v3ID)

		progress := p.Invoke(takeSnapshot, target)
		snapshot := p.Data(snapshotsType, target).String("snapshots.0.name")
		acctest.Contains(t, progress, `The snapshot is "`+snapshot+`"`)

		config = with(config, "kubernetes_version", newer)
		cluster.Apply(config)
		acctest.Equal(t, "the version that the node runs", plane().Get("status.appliedSpec.kubernetesVersion"), newer)

		_, said := p.TryInvoke(rotateCertificates, with(target, "services", []string{"k3s-server"}))
		acctest.Contains(t, said.Errors(), `"k3s-server"`, "does not have")
		p.Invoke(rotateCertificates, with(target, "services", []string{"api-server"}))
		acctest.Equal(t, "ready after the rotation", plane().Holds("Ready"), true)
		p.Invoke(rotateKeys, target)
		acctest.Equal(t, "the key rotation", []any{plane().Get("status.rotateEncryptionKeysPhase"), plane().Holds("Ready")}, []any{"Done", true})

		pods := func() any {
			deployment, err := user.Admin().Kubernetes(v3ID, "apps.deployments").Get(t.Context(), "cattle-system/cattle-cluster-agent")
			acctest.Must(t, err)
			return deployment.Get("spec.template.metadata")
		}
		podsBefore := pods()
		acctest.Contains(t, p.Invoke("rancher2_redeploy_agent", target), "deployed and connected")
		acctest.Equal(t, "whether the agent has the same pods", acctest.Differences(podsBefore, pods(), false) == nil, false)
		cluster.Converged(config)

		acctest.Contains(t, cluster.TryApply(restoring(config, snapshot+"x", 1)).Errors(), "is not one of the snapshots", "local_file")
		acctest.Equal(t, "the request after a mistyped name", plane().Get("spec.etcdSnapshotRestore"), nil)

		// Only the node can tell that a file is missing.
		lost := with(restoring(config, "no-such-file", 1), restorePath+".local_file", true)
		acctest.Contains(t, cluster.TryApply(lost).Errors(), "etcd restore", "has failed its plan", "raise generation")
		acctest.Contains(t, cluster.Refresh().Warnings(), "has not recovered", "has failed its plan")

		// The action replaces the block's failed request, and the block can follow the action.
		acctest.Contains(t, p.Invoke("rancher2_restore_etcd_snapshot", with(target, "name", snapshot)), "The etcd restore has finished")
		cluster.Converged(lost)

		config = with(restoring(config, snapshot, 2), restorePath+".restore_rke_config", "kubernetesVersion")
		acctest.Contains(t, cluster.Apply(config).Warnings(), "will be rolled back", "is now at "+older)
		acctest.Equal(t, "the restore", []any{plane().Get("status.etcdSnapshotRestorePhase"), plane().Get("status.appliedSpec.kubernetesVersion")}, []any{"Finished", older})
		if warnings := cluster.Refresh().Warnings(); strings.Contains(warnings, "has not recovered") {
			t.Errorf("the refresh after a good restore warns: %s", warnings)
		}
		cluster.Converged(config)
		cluster.Converged(with(config, "kubernetes_version", older))

		id := cluster.ID()
		cluster.Destroy()
		r.Eventually("the cluster to be gone", func() bool { return isGone(t, r, id) })
	})
}

// The pool has no machines, so that nothing reaches a cloud. Its cluster therefore never comes up.
func TestAccAMachineConfigOutlivesAClusterThatIsReplaced(t *testing.T) {
	acctest.Anywhere(t, func(t *testing.T, r *acctest.Rancher) {
		if !acctest.Real() {
			r.HoldClusters()
		}
		user, _ := r.StandardUser()
		p := user.Provider()
		machineConfig := values{"generate_name": "acc", "digitalocean_config": values{"size": "s-2vcpu-4gb"}}
		made := p.Create(machineType, machineConfig)
		defer made.Destroy()
		config := values{
			"name": acctest.Name("replaced"), "kubernetes_version": "v1.34.2+rke2r1", "generate_kube_config": false, "timeouts": values{"create": "30s"},
			"rke_config": values{"machine_pools": []values{pool("a", "quantity", 0, "machine_config.name", made.State["name"])}},
		}
		cluster := p.Resource(clusterType)
		defer cluster.Destroy()
		owners := func() []values {
			stored, err := provisioning.MachineConfigs(r.Admin(), "DigitaloceanConfig").Get(t.Context(), made.ID())
			acctest.Must(t, err)
			return stored.Objects("metadata.ownerReferences")
		}
		for range 2 {
			acctest.Contains(t, cluster.TryApply(config).Errors(), "timed out")
			acctest.Equal(t, "tainted", cluster.Tainted, true)
			r.Eventually("the cluster to own its machine config", func() bool { return len(owners()) == 1 && owners()[0]["name"] == config["name"] })
			made.Converged(machineConfig)
		}
		cluster.Destroy()
		acctest.Equal(t, "the owners after the destroy", len(owners()), 0)

		// Rancher answers the creator of a deleted machine config as if it were hidden.
		acctest.Must(t, provisioning.MachineConfigs(r.Admin(), "DigitaloceanConfig").Delete(t.Context(), made.ID()))
		r.Eventually("a refresh to find the machine config gone", func() bool {
			made.Refresh()
			return made.State == nil
		})
	})
}
