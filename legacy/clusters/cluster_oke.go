package clusters

import (
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared/wire"
)

func oke() fields.Object {
	return fields.Object{
		"cluster_type":                 fields.String("`basic` or `enhanced`."),
		"compartment_id":               fields.String("OCID of the cluster's compartment.").Required(),
		"control_plane_subnet_name":    fields.String("Existing subnet of the control plane."),
		"custom_boot_volume_size":      fields.Int("Size of each node's boot volume, in GB."),
		"description":                  fields.String("Description in OKE."),
		"enable_kubernetes_dashboard":  fields.Bool("Whether the Kubernetes dashboard runs.").Default(false),
		"enable_private_control_plane": fields.Bool("Whether the API has only a private address."),
		"enable_private_nodes":         fields.Bool("Whether the nodes are in private subnets.").Default(false),
		"eviction_grace_duration": fields.String("Minutes that a node's pods get to leave before it " +
			"is deleted."),
		"fingerprint":        fields.String("Fingerprint of the API key."),
		"flex_memory_in_gbs": fields.Int("Memory of a flexible shape, in GB."),
		"flex_ocpus":         fields.Int("OCPUs of a flexible shape."),
		"force_delete_after_grace_duration": fields.Bool("Whether a node is deleted even if pods remain.").
			Default(false),
		"image_verification_kms_key_id": fields.String("OCIDs of the keys that verify images, with commas " +
			"between them."),
		"kms_key_id":                  fields.String("OCID of the key that encrypts secrets."),
		"kubernetes_version":          fields.String("Kubernetes version.").Required(),
		"limit_node_count":            fields.Int("Most nodes in the pool."),
		"load_balancer_subnet_name_1": fields.String("First existing subnet for load balancers."),
		"load_balancer_subnet_name_2": fields.String("Second existing subnet for load balancers."),
		"node_image":                  fields.String("Image of the nodes.").Required(),
		"node_pool_dns_domain_name":   fields.String("DNS label of the nodes' subnet.").Default("nodedns"),
		"node_pool_subnet_name":       fields.String("Name of the nodes' subnet.").Default("nodedns"),
		"node_public_key_contents":    fields.String("Public SSH key for the nodes."),
		"node_shape":                  fields.String("Shape of the nodes.").Required(),
		"node_user_data_contents":     fields.String("Cloud-init user data of the nodes.").OftenSecret(),
		"pod_cidr":                    fields.String("Address range of pods."),
		"pod_network":                 fields.String("Network plugin: `flannel` or `native`."),
		"pod_subnet_name":             fields.String("Existing subnet for pods, with the native plugin."),
		"private_key_contents": fields.String("Private API key, as PEM.").As(mapping.PEM()).Sensitive().
			Hidden(),
		"private_key_passphrase":   fields.String("Passphrase of that key.").Sensitive().Hidden(),
		"quantity_of_node_subnets": fields.Int("Number of subnets for nodes."),
		"quantity_per_subnet":      fields.Int("Number of nodes in each.").Default(1),
		"region":                   fields.String("Region of the cluster.").Required(),
		"service_cidr":             fields.String("Address range of services."),
		"service_dns_domain_name":  fields.String("DNS label of the services' subnet.").Default("svcdns"),
		"skip_vcn_delete": fields.Bool("Whether the VCN is kept when the cluster is deleted.").
			Default(false),
		"tenancy_id":               fields.String("OCID of the tenancy.").Required(),
		"user_ocid":                fields.String("OCID of the API key's user."),
		"vcn_compartment_id":       fields.String("OCID of an existing VCN's compartment."),
		"vcn_name":                 fields.String("Name of that VCN."),
		"worker_node_ingress_cidr": fields.String("Further address range that reaches the nodes."),
	}
}

func encodeOKE(h hosted) error {
	clusterparts.Fill(h.config, wire.Object{
		"name": h.clusterName, "displayName": h.clusterName, "driverName": "oraclecontainerengine", "kmsKeyId": "",
	})
	return nil
}
