package clusters

import (
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared/wire"
)

func gke() fields.Object { return gkeIdentity().With(unlessImported(gkeSettings())) }

func gkeIdentity() fields.Object {
	return fields.Object{
		"google_credential_secret": fields.String("Id of a Google cloud credential.").Required().Sensitive().
			Check(check.ID),
		"name":       fields.String("Name in GKE.").Required().Wire("clusterName"),
		"project_id": fields.String("Project of the cluster.").Required().Wire("projectID"),
		"region":     fields.String("Region of a regional cluster.").Computed().CreateOnly(),
		"zone":       fields.String("Zone of a zonal cluster.").Computed().CreateOnly(),
		"imported": fields.Bool("Whether the cluster already exists in GKE. " +
			"Then only the credential, the name, the project, the region, the zone and `node_pools` count.").
			Default(false).CreateOnly(),
	}
}

func gkeSettings() fields.Object {
	addons := fields.Object{
		"horizontal_pod_autoscaling": fields.Bool("Whether pods can be scaled on their load.").Computed(),
		"http_load_balancing":        fields.Bool("Whether GKE's ingress controller runs.").Computed(),
		"network_policy_config":      fields.Bool("Whether the control plane supports network policies.").Computed(),
	}
	allocation := fields.Object{
		"use_ip_aliases": fields.Bool("Whether pods get alias addresses in the VPC. " +
			"When omitted, the current value is kept: a new cluster gets true if it has no `ip_allocation_policy` " +
			"block, and false if it has one.").Computed(),
		"cluster_ipv4_cidr_block":       fields.String("Address range of pods.").Computed(),
		"cluster_secondary_range_name":  fields.String("Existing secondary range for pods.").Computed(),
		"services_ipv4_cidr_block":      fields.String("Address range of services.").Computed(),
		"services_secondary_range_name": fields.String("Existing secondary range for services.").Computed(),
		"create_subnetwork":             fields.Bool("Whether GKE makes a subnetwork.").Computed(),
		"subnetwork_name":               fields.String("Name of that subnetwork.").Computed(),
		"node_ipv4_cidr_block":          fields.String("Address range of its nodes.").Computed(),
	}
	network := fields.Object{
		"cidr_block":   fields.String("The address range.").Required(),
		"display_name": fields.String("Name for the range."),
	}
	authorized := fields.Object{
		"enabled":     fields.Bool("Whether only these ranges reach the API.").Default(false),
		"cidr_blocks": fields.Blocks("Address range that reaches the API.", network),
	}
	private := fields.Object{
		"enable_private_endpoint": fields.Bool("Whether the API has only a private address. Needs private nodes.").
			Default(false),
		"enable_private_nodes":   fields.Bool("Whether the nodes have only private addresses.").Default(false),
		"master_ipv4_cidr_block": fields.String("Address range of the control plane.").Required(),
	}
	return fields.Object{
		"autopilot": fields.Bool("Whether GKE runs the cluster in Autopilot mode, where it manages the nodes. " +
			"Such a cluster takes no `node_pools`. When omitted, a new cluster is a standard one.").
			Computed().CreateOnly().Wire("autopilotConfig.enabled"),
		"description": fields.String("Description in GKE.").Computed(),
		"kubernetes_version": fields.String("Kubernetes version of the control plane.").Computed().
			OmitEmpty(),
		"enable_kubernetes_alpha": fields.Bool("Whether alpha features are on. " +
			"When omitted, the current value is kept, which starts as false.").Computed(),
		"cluster_ipv4_cidr_block": fields.String("Address range of pods.").Computed().Wire("clusterIpv4Cidr"),
		"labels":                  fields.Map("Labels of the cluster in Google Cloud.").Clearable(),
		"locations":               fields.List("Zones of the nodes.").Computed(),
		"logging_service":         fields.String("Service that takes the logs, or `none`.").Computed(),
		"monitoring_service":      fields.String("Service that takes the metrics, or `none`.").Computed(),
		"maintenance_window": fields.String("Time of day, as `HH:MM` in GMT, at which " +
			"maintenance starts.").Clearable(),
		"network":                fields.String("Network of the cluster.").Computed(),
		"subnetwork":             fields.String("Subnetwork of the cluster.").Computed(),
		"network_policy_enabled": fields.Bool("Whether nodes enforce network policies.").Clearable(),
		"cluster_addons": fields.Block("GKE's add-ons, which are all off in a new cluster "+
			"unless set.", addons).Computed().Shared().Always(),
		"ip_allocation_policy": fields.Block("How pods and services get their addresses.", allocation).
			Computed().Shared().Always(),
		"master_authorized_networks_config": fields.Block("Who reaches the API.", authorized).Clearable().Shared().
			Always().Wire("masterAuthorizedNetworks"),
		"private_cluster_config": fields.Block("Keeps the cluster off the internet.", private).Computed().
			Shared().Always(),
		"node_pools": fields.Blocks("Node pool, matched with Rancher's by name. "+
			"An imported cluster keeps the pools that no block has named.", gkeNodePool()).Clearable().MatchBy("name"),
	}
}

func gkeNodePool() fields.Object {
	autoscaling := fields.Object{
		"enabled":        fields.Bool("Whether GKE scales the pool.").Default(false),
		"min_node_count": fields.Int("Fewest nodes in each zone.").Computed(),
		"max_node_count": fields.Int("Most nodes in each zone.").Computed(),
	}
	management := fields.Object{
		"auto_repair":  fields.Bool("Whether GKE repairs unhealthy nodes.").Computed(),
		"auto_upgrade": fields.Bool("Whether GKE upgrades the nodes.").Computed(),
	}
	taint := fields.Object{
		"key":    fields.String("Key of the taint.").Required(),
		"value":  fields.String("Value of the taint.").Required(),
		"effect": fields.String("`NO_SCHEDULE`, `PREFER_NO_SCHEDULE` or `NO_EXECUTE`.").Required(),
	}
	config := fields.Object{
		"disk_size_gb":    fields.Int("Size of each node's disk, in GB."),
		"disk_type":       fields.String("Type of that disk."),
		"image_type":      fields.String("Type of the nodes' image."),
		"labels":          fields.Map("Kubernetes labels of the nodes.").Clearable(),
		"local_ssd_count": fields.Int("Local SSDs on each node."),
		"machine_type":    fields.String("Machine type."),
		"oauth_scopes":    fields.List("OAuth scopes of the nodes.").Computed().Sorted(),
		"preemptible":     fields.Bool("Whether the nodes are preemptible.").Default(false),
		"service_account": fields.String("Service account of the nodes."),
		"tags":            fields.List("Network tags of the nodes.").Clearable().Sorted(),
		"taints":          fields.Blocks("Taint of the nodes.", taint),
	}
	return fields.Object{
		"name":                fields.String("Name of the pool.").Required(),
		"version":             fields.String("Kubernetes version of the pool.").Required(),
		"initial_node_count":  fields.Int("Number of nodes in each zone.").Required(),
		"max_pods_constraint": fields.Int("Most pods on a node.").Computed(),
		"autoscaling":         fields.Block("Scaling of the pool.", autoscaling).Clearable().Shared().Always(),
		"management": fields.Block("What GKE does to the nodes by itself.", management).Computed().Shared().
			Always(),
		"config": fields.Block("The pool's machines.", config).Computed().Shared().Always(),
	}
}

func encodeGKE(h hosted) error {
	if h.imported() {
		h.sendOnly(gkeIdentity())
	} else if h.isNew() {
		clusterparts.Fill(h.config, wire.Object{
			"clusterIpv4Cidr": "", "loggingService": "", "monitoringService": "", "maintenanceWindow": "",
			"network": "", "subnetwork": "",
			"enableKubernetesAlpha": false, "networkPolicyEnabled": false, "labels": wire.Object{},
			"locations": []any{},
			"clusterAddons": wire.Object{
				"horizontalPodAutoscaling": false, "httpLoadBalancing": false, "networkPolicyConfig": false,
			},
			"ipAllocationPolicy": wire.Object{
				"useIpAliases": wire.IsZero(h.planned["ip_allocation_policy"]), "createSubnetwork": false,
			},
			"masterAuthorizedNetworks": wire.Object{"enabled": false, "cidrBlocks": []any{}},
			"privateClusterConfig":     wire.Object{"enablePrivateEndpoint": false, "enablePrivateNodes": false},
		})
	}
	for _, pool := range h.newPools("node_pools", "nodePools", "name") {
		clusterparts.Fill(pool, wire.Object{
			"maxPodsConstraint": 0,
			"autoscaling":       wire.Object{"enabled": false},
			"management":        wire.Object{"autoRepair": false, "autoUpgrade": false},
			"config":            wire.Object{"preemptible": false, "taints": []any{}},
		})
	}
	return nil
}
