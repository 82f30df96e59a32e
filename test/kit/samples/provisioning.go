package samples

import (
	"maps"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func provisioning() []Sample {
	const old, autoscaled = "it is deprecated", "it hands the quantity to the autoscaler"
	secrets := []any{map[string]string{"apiToken": "first"}, map[string]string{"apiToken": "second"}}
	values := agentValues()
	maps.Copy(values, map[string][]any{
		"kubernetes_version": {"v1.33.1+rke2r1", "v1.34.1+rke2r1"},
		"default_pod_security_admission_configuration_template_name": {"rancher-privileged", "rancher-restricted"},
		"*.control_plane_concurrency":                                {"1", "10%"}, "*.worker_concurrency": {"20%", "2"},
		"*.rotate_encryption_keys.generation": {1, 2},
		"*.rotate_certificates.services":      {[]string{"etcd", "kubelet"}, []string{"admin"}},
	})
	return []Sample{
		{Type: "rancher2_node_driver", Fixed: constant(acctest.Values{"builtin": false})},
		{Type: "rancher2_cloud_credential", Fixed: installHetzner, Values: map[string][]any{
			"*.fields": {map[string]string{"serverLocation": "fsn1"}, map[string]string{"serverLocation": "hel1"}}, "*.secret_fields": secrets,
		}},
		{
			Type: "rancher2_machine_config_v2", Except: map[string]string{
				"harvester_config.disk_size": old, "harvester_config.disk_bus": old, "harvester_config.image_name": old,
				"harvester_config.network_name": old, "harvester_config.network_model": old,
				"azure_config.private_address_only": "Rancher has no such setting",
			},
			Values: map[string][]any{
				"*.fields": {map[string]string{"usePrivateNetwork": "true", "networks": `["b","a"]`}, map[string]string{"usePrivateNetwork": "false", "image": "other"}}, "*.secret_fields": secrets,
			},
			Fixed: func(t testing.TB, r *acctest.Rancher, p *acctest.Provider) acctest.Values {
				for _, driver := range []string{"google", "linode", "nutanix", "openstack"} {
					r.ActivateDriver("nodeDriver/" + driver)
				}
				fixed := installHetzner(t, r, p)
				fixed["fleet_namespace"] = "fleet-default"
				return fixed
			},
		},
		{
			// The request for a key rotation stays once it has finished.
			Type: "rancher2_cluster_v2", Values: values, Needs: []string{"rke_config", "rke_config.rotate_encryption_keys"},
			Except: map[string]string{
				"*.min_available": "a budget has one of its two values", "*.use_internal_ca_certs": "it stands in for ca_certs",
				"*.autoscaling_min_size": autoscaled, "*.autoscaling_max_size": autoscaled,
				"*.etcd_snapshot_restore": "it is a request that only a higher generation sends, and needs a snapshot of a running cluster",
			},
			Fixed: func(t testing.TB, r *acctest.Rancher, p *acctest.Provider) acctest.Values {
				allowScheduling(t, r, p)
				s3 := p.Create("rancher2_cloud_credential", acctest.Values{"name": "s3", "s3_credential_config": acctest.Values{"access_key": "id", "secret_key": "secret"}})
				machine := p.Create("rancher2_machine_config_v2", acctest.Values{"generate_name": "pool", "digitalocean_config": acctest.Values{}})
				for _, typeName := range []string{"rancher2_secret_v2", "rancher2_config_map_v2"} {
					p.Create(typeName, acctest.Values{"cluster_id": "local", "namespace": "fleet-default", "name": "files", "data": map[string]string{"a": "b"}})
				}
				return acctest.Values{
					// What a cluster names must exist, and a pool needs a role.
					"fleet_namespace": "fleet-default", "*.cloud_credential_name": s3.ID(), "*.cloud_credential_secret_name": s3.ID(), "cloud_credential_secret_name": s3.ID(),
					"*.machine_config": []acctest.Values{{"kind": machine.State["kind"], "name": machine.State["name"]}}, "*.worker_role": true,
					"*.auth_config_secret_name": "files", "*.tls_secret_name": "files", "*.secret.name": "files", "*.configmap.name": "files",
					// Rancher refuses a change to these.
					"rke_config.data_directories": []acctest.Values{{"system_agent": "/srv/agent", "provisioning": "/srv/provisioning", "k8s_distro": "/srv/k3s"}},
				}
			},
		},
	}
}

func installHetzner(_ testing.TB, r *acctest.Rancher, _ *acctest.Provider) acctest.Values {
	r.Put("nodeDriver", "hetzner", map[string]any{"name": "hetzner", "active": true, "builtin": true, "state": "active"})
	return acctest.Values{"custom_config.driver": "hetzner", "custom_credential_config.driver": "hetzner"}
}
