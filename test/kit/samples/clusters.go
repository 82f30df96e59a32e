package samples

import (
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

func clusters() []Sample {
	imported := agentValues()
	imported["fleet_workspace_name"] = []any{"fleet-local", "default"}
	return []Sample{
		{Type: "rancher2_node_pool", Never: "RKE1 has left Rancher, so none can be created"},
		{
			Type: "rancher2_cluster_driver", Except: map[string]string{"actual_url": "Rancher sets it"},
			// Installing it would fill actual_url.
			Fixed: constant(acctest.Values{"builtin": false, "active": false}),
		},
		{
			Type: "rancher2_cluster_sync", Values: map[string][]any{"state_confirm": {1, 1}},
			Except: map[string]string{"synced": "it reports on the cluster"},
		},
		{
			Type:   "rancher2_cluster_registration_token",
			Values: map[string][]any{"ttl_minutes": {60, 90}, "grace_period_minutes": {10, 20}},
		},
		{
			Type: "rancher2_cluster", Variant: "imported", Fixed: allowScheduling, Values: imported, Except: clusterOf("imported_config"),
		},
		distribution("k3s_config", "+k3s1"), distribution("rke2_config", "+rke2r1"),
		hosted("eks_config_v2", "amazonec2_credential_config", "cloud_credential_id", acctest.Values{"access_key": "id", "secret_key": "secret"}, map[string][]any{
			// Rancher wants one way in.
			"eks_config_v2.private_access": {true, false}, "eks_config_v2.public_access": {false, true},
		}),
		hosted("aks_config_v2", "azure_credential_config", "cloud_credential_id", acctest.Values{"client_id": "id", "client_secret": "secret", "subscription_id": "id"}, map[string][]any{
			// A pool's bounds count only with auto scaling.
			"*.min_count": {1, 0}, "*.max_count": {5, 0},
			// Omitting it keeps it.
			"aks_config_v2.kubernetes_version": {"1.33.1", "1.34.1", "1.34.1"},
		}),
		hosted("gke_config_v2", "google_credential_config", "google_credential_secret", acctest.Values{"auth_encoded_json": `{"type": "service_account"}`}, nil),
		{
			Type: "rancher2_cluster", Variant: "oke_config", Except: kindOnly("oke_config"),
			Fixed: func(_ testing.TB, r *acctest.Rancher, _ *acctest.Provider) acctest.Values {
				r.ActivateDriver("kontainerDriver/oraclecontainerengine")
				return nil
			},
		},
	}
}

// clusterOf leaves out of rancher2_cluster what cannot be set on a new cluster with this block.
func clusterOf(block string) map[string]string {
	except := map[string]string{
		"driver":                "Rancher works it out",
		"cluster_auth_endpoint": "Rancher refuses it for a new cluster",
		"*.min_available":       "a budget has one of its two values",
	}
	for _, name := range []string{"rke_config", "cluster_template_id", "cluster_template_revision_id", "cluster_template_answers", "cluster_template_questions"} {
		except[name] = "RKE1 has left Rancher"
	}
	for _, name := range []string{"imported_config", "k3s_config", "rke2_config", "eks_config_v2", "aks_config_v2", "gke_config_v2", "oke_config"} {
		if name != block {
			except[name] = "it is another kind of cluster"
		}
	}
	return except
}

// kindOnly also leaves out what every kind has, which the imported one covers.
func kindOnly(block string) map[string]string {
	except := clusterOf(block)
	// TestAccRancherStoresTheHostedOperatorsNewerFields sets these.
	switch block {
	case "gke_config_v2":
		except["gke_config_v2.autopilot"] = "it rules out node pools"
	case "eks_config_v2":
		except["eks_config_v2.node_groups.arm"] = "it rules out gpu and the default instance type"
	case "aks_config_v2":
		except["aks_config_v2.user_assigned_identity"] = "it needs managed_identity to stay set"
	}
	for _, name := range []string{"cluster_agent_deployment_customization", "fleet_agent_deployment_customization", "webhook_deployment_customization", "enable_network_policy", "fleet_workspace_name"} {
		except[name] = "the imported cluster covers it"
	}
	return except
}

func distribution(block, suffix string) Sample {
	return Sample{
		Type: "rancher2_cluster", Variant: block, Except: kindOnly(block),
		Values: map[string][]any{block + ".version": {"v1.33.1" + suffix, "v1.34.1" + suffix}},
	}
}

func hosted(block, credentialBlock, argument string, credential acctest.Values, values map[string][]any) Sample {
	return Sample{
		Type: "rancher2_cluster", Variant: block, Except: kindOnly(block), Values: values, Needs: []string{"*.node_pools", "*.node_groups"},
		Fixed: func(_ testing.TB, _ *acctest.Rancher, p *acctest.Provider) acctest.Values {
			made := p.Create("rancher2_cloud_credential", acctest.Values{"name": "cloud", credentialBlock: credential})
			return acctest.Values{block + "." + argument: made.ID(), block + ".imported": false}
		},
	}
}

func allowScheduling(_ testing.TB, r *acctest.Rancher, _ *acctest.Provider) acctest.Values {
	r.Edit("feature/cluster-agent-scheduling-customization", func(feature map[string]any) { feature["value"] = true })
	return nil
}

func agentValues() map[string][]any {
	affinity := func(zone string) string {
		return `{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"zone","operator":"In","values":["` + zone + `"]}]}]}}}`
	}
	return map[string][]any{"*.override_affinity": {affinity("a"), affinity("b")}, "*.max_unavailable": {"1", "20%"}}
}
