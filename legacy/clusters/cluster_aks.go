package clusters

import (
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared/wire"
)

func aks() fields.Object { return aksIdentity().With(unlessImported(aksSettings())) }

func aksIdentity() fields.Object {
	return fields.Object{
		"cloud_credential_id": fields.String("Id of an Azure cloud credential.").Required().Check(check.ID).
			Wire("azureCredentialSecret"),
		"name": fields.String("Name in AKS. When omitted, it is the cluster's name.").Computed().
			CreateOnly().Wire("clusterName"),
		"resource_group":    fields.String("Resource group of the cluster.").Required().CreateOnly(),
		"resource_location": fields.String("Region of the cluster.").Required().CreateOnly(),
		"imported": fields.Bool("Whether the cluster already exists in AKS. Then only the credential, the " +
			"name, the group, the location and `node_pools` count.").Default(false).CreateOnly(),
	}
}

func aksSettings() fields.Object {
	return fields.Object{
		"auth_base_url":            fields.String("URL at which Azure signs the credential in."),
		"base_url":                 fields.String("URL of Azure's management API."),
		"authorized_ip_ranges":     fields.List("Address ranges from which the API is reachable."),
		"dns_prefix":               fields.String("Prefix of the API's host name.").ForceNew(),
		"http_application_routing": fields.Bool("Whether the HTTP application routing add-on is on.").Clearable(),
		"kubernetes_version": fields.String("Kubernetes version of the control plane. When omitted, the " +
			"current value is kept.").OmitEmpty().KeepWhen(clusterparts.Omitted("kubernetes_version")),
		"linux_admin_username": fields.String("Administrator of the Linux nodes.").Computed(),
		"linux_ssh_public_key": fields.String("Public SSH key of that administrator.").Computed().
			Wire("sshPublicKey"),
		"load_balancer_sku":             fields.String("SKU of the load balancer.").Computed(),
		"log_analytics_workspace_group": fields.String("Resource group of the Log Analytics workspace.").Computed(),
		"log_analytics_workspace_name":  fields.String("Name of that workspace.").Computed(),
		"managed_identity": fields.Bool("Whether the cluster signs in to Azure with a managed identity. " +
			"When omitted, a new cluster uses the service principal of its cloud credential.").Computed().CreateOnly(),
		"user_assigned_identity": fields.String("Azure resource id of the identity for `managed_identity`. " +
			"When omitted, Azure assigns an identity.").Computed().CreateOnly(),
		"monitoring": fields.Bool("Whether containers are monitored.").Clearable(),
		"network_dns_service_ip": fields.String("Address of the cluster's DNS service.").Computed().
			Wire("dnsServiceIp"),
		"network_docker_bridge_cidr": fields.String("Address range of the Docker bridge.").Computed().
			Wire("dockerBridgeCidr"),
		"network_plugin":   fields.String("Network plugin: `azure` or `kubenet`."),
		"network_pod_cidr": fields.String("Address range of pods.").Computed().Wire("podCidr"),
		"network_policy": fields.String("What enforces network policies: `azure` or `calico`.").
			Computed(),
		"network_service_cidr": fields.String("Address range of services.").Computed().Wire("serviceCidr"),
		"node_pools": fields.Blocks("Node pool, matched with Rancher's by name. "+
			"An imported cluster keeps the pools that no block has named.", aksNodePool()).MatchBy("name"),
		"node_resource_group": fields.String("Resource group of the nodes.").Computed(),
		"outbound_type": fields.String("How traffic leaves the cluster.").Default("loadBalancer").
			OneOf("loadBalancer", "managedNATGateway", "userAssignedNATGateway", "userDefinedRouting").
			Absent("loadBalancer"),
		"private_cluster": fields.Bool("Whether the API has only a private address. " +
			"When omitted, the current value is kept, which starts as false.").Computed(),
		"subnet":                         fields.String("Existing subnet of the nodes.").Computed(),
		"tags":                           fields.Map("Tags of the cluster.").Clearable(),
		"virtual_network":                fields.String("Existing virtual network of that subnet.").Computed(),
		"virtual_network_resource_group": fields.String("Resource group of that network.").Computed(),
	}
}

func aksNodePool() fields.Object {
	fixedSize := func(_, planned mapping.Values) bool { return wire.IsZero(planned["enable_auto_scaling"]) }
	return fields.Object{
		"name":                fields.String("Name of the pool.").Required(),
		"mode":                fields.String("`System` or `User`.").Default("System"),
		"count":               fields.Int("Number of nodes.").Default(1),
		"enable_auto_scaling": fields.Bool("Whether AKS scales the pool.").Default(false),
		"min_count":           fields.Int("Fewest nodes. Counts only with auto scaling.").KeepWhen(fixedSize),
		"max_count":           fields.Int("Most nodes. Counts only with auto scaling.").KeepWhen(fixedSize),
		"availability_zones":  fields.List("Availability zones of the nodes."),
		"labels":              fields.Map("Kubernetes labels of the nodes.").Clearable().Wire("nodeLabels"),
		"taints": fields.List("Taints of the nodes, each as `key=value:Effect`.").Clearable().
			Wire("nodeTaints"),
		"max_pods":             fields.Int("Most pods on a node.").Default(110),
		"max_surge":            fields.String("Number or percentage of extra nodes during an upgrade."),
		"orchestrator_version": fields.String("Kubernetes version of the pool."),
		"os_disk_size_gb":      fields.Int("Size of each node's disk, in GB.").Default(128).Wire("osDiskSizeGB"),
		"os_disk_type":         fields.String("`Managed` or `Ephemeral`.").Default("Managed"),
		"os_type":              fields.String("Operating system of the nodes.").Default("Linux"),
		"vm_size":              fields.String("Size of the virtual machines.").Computed(),
	}
}

func encodeAKS(h hosted) error {
	if h.isNew() {
		clusterparts.Fill(h.config, wire.Object{"clusterName": h.clusterName})
	}
	if h.imported() {
		h.sendOnly(aksIdentity())
	} else if h.isNew() {
		clusterparts.Fill(h.config, wire.Object{
			"dnsPrefix":              "",
			"networkPlugin":          "",
			"httpApplicationRouting": false,
			"monitoring":             false,
			"privateCluster":         false,
		})
	}
	for _, pool := range h.newPools("node_pools", "nodePools", "name") {
		// For an existing pool of an imported cluster, the operator would apply these empty values as changes.
		if !h.imported() {
			clusterparts.Fill(pool, wire.Object{"availabilityZones": []any{}, "orchestratorVersion": ""})
		}
	}
	// Azure wants both bounds with auto scaling, and refuses them without.
	for _, pool := range h.ownPools("node_pools", "nodePools", "name") {
		if pool.Bool("enableAutoScaling") {
			planned := clusterparts.Named(h.planned.Objects("node_pools"), "name", pool.String("name"))
			clusterparts.Fill(pool, wire.Object{
				"minCount": planned.Int("min_count"), "maxCount": planned.Int("max_count"),
			})
		} else {
			delete(pool, "minCount")
			delete(pool, "maxCount")
		}
	}
	return nil
}
