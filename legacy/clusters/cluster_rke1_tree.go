package clusters

import (
	"maps"
	"strings"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/legacy/internal/fields"
)

// The RKE1 tree is never sent or read, so it declares only types and flags.

func text() fields.Field     { return fields.String("") }
func number() fields.Field   { return fields.Int("") }
func fraction() fields.Field { return fields.Float("") }
func flag() fields.Field     { return fields.Bool("") }
func list() fields.Field     { return fields.List("") }
func dict() fields.Field     { return fields.Map("") }

// each declares several attributes with the same type and flags.
func each(f fields.Field, names string) fields.Object {
	o := fields.Object{}
	for name := range strings.FieldsSeq(names) {
		o[name] = f
	}
	return o
}

func repeated(parts ...fields.Object) fields.Field {
	all := fields.Object{}
	for _, part := range parts {
		maps.Copy(all, part)
	}
	return fields.Blocks("", all)
}

func block(parts ...fields.Object) fields.Field {
	f := repeated(parts...).One()
	f.Spec.Single = true
	return f
}

func tolerations() fields.Field { return repeated(clusterparts.Toleration()) }

func rke1Config() fields.Field {
	return rke1Tree().Local().Describe("An RKE1 cluster. RKE1 left Rancher in 2.12: this block still validates and " +
		"loads from a state, and such a cluster can be destroyed, but setting or changing it is an error.")
}

func rke1Tree() fields.Field {
	return block(
		each(number().Computed(), "addon_job_timeout"),
		each(text().As(mapping.StoredTrimmed()), "addons"),
		each(list(), "addons_include"),
		each(rke1CloudProvider(), "cloud_provider"),
		each(flag().Default(false), "enable_cri_dockerd ssh_agent_auth"),
		each(flag().Default(true), "ignore_docker_version"),
		each(text().Computed(), "kubernetes_version prefix_path ssh_cert_path ssh_key_path win_prefix_path"),
		each(rke1Network(), "network"),
		each(rke1Services(), "services"),
		each(block(each(list().Computed(), "sans"), each(text().Computed(), "strategy")).Computed(), "authentication"),
		each(block(each(text().Default("rbac").OneOf("rbac", "none"), "mode"), each(dict().Computed(), "options")).
			Computed(), "authorization"),
		each(block(
			each(text().Required(), "address user"),
			each(text().Default("22"), "port"),
			each(flag().Default(false), "ssh_agent_auth"),
			each(text().Computed().Sensitive(), "ssh_key"),
			each(text().Computed(), "ssh_key_path"),
		).Computed(), "bastion_host"),
		each(block(
			each(dict().Computed(), "node_selector options"),
			each(text().Default("coredns").OneOf("kube-dns", "coredns", "none"), "provider"),
			each(list().Computed(), "reverse_cidrs upstream_nameservers"),
			each(tolerations(), "tolerations"),
			each(block(
				each(fraction(), "cores_per_replica nodes_per_replica"),
				each(number(), "max min"),
				each(flag(), "prevent_single_point_failure"),
			), "linear_autoscaler_params"),
			each(block(each(text(), "ip_address"), each(dict(), "node_selector")), "nodelocal"),
			each(block(each(text(), "strategy"), each(block(each(number().Default(1), "max_surge max_unavailable")),
				"rolling_update")), "update_strategy"),
		).Computed(), "dns"),
		each(block(
			each(flag().Default(true), "default_backend"),
			each(text().Computed().OneOf("ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"), "dns_policy"),
			each(dict().Computed(), "extra_args node_selector options"),
			each(number().Computed(), "http_port https_port"),
			each(text().Computed(), "network_mode provider"),
			each(tolerations(), "tolerations"),
			each(block(each(text(), "strategy"),
				each(block(each(number().Default(1), "max_unavailable")), "rolling_update")), "update_strategy"),
		).Computed(), "ingress"),
		each(block(
			each(dict(), "node_selector"),
			each(dict().Computed(), "options"),
			each(text().Computed(), "provider"),
			each(number().Computed(), "replicas"),
			each(tolerations(), "tolerations"),
			each(block(each(text(), "strategy"), each(block(each(number().Default(1), "max_surge max_unavailable")),
				"rolling_update")), "update_strategy"),
		).Computed(), "monitoring"),
		each(repeated(
			each(text().Required(), "address"),
			each(text().Computed(), "docker_socket ssh_key_path"),
			each(text(), "hostname_override internal_address node_id"),
			each(dict(), "labels"),
			each(text().Default("22"), "port"),
			each(list().Required().OneOf("controlplane", "etcd", "worker"), "role"),
			each(flag().Default(false), "ssh_agent_auth"),
			each(text().Computed().Sensitive(), "ssh_key"),
			each(text().Required().Sensitive(), "user"),
		), "nodes"),
		each(repeated(
			each(flag().Default(false), "is_default"),
			each(text().Sensitive(), "password user"),
			each(text().Required(), "url"),
			each(block(each(text(), "aws_access_key_id"),
				each(text().Sensitive(), "aws_secret_access_key aws_session_token")), "ecr_credential_plugin"),
		), "private_registries"),
		each(block(
			each(flag().Default(false), "drain"),
			each(text().Default("1"), "max_unavailable_controlplane"),
			each(text().Default("10%"), "max_unavailable_worker"),
			each(block(
				each(flag().Default(false), "delete_local_data force"),
				each(number().Default(-1), "grace_period"),
				each(flag().Default(true), "ignore_daemon_sets"),
				each(number().Default(60).Between(1, 10800), "timeout"),
			).Computed(), "drain_input"),
		).Computed(), "upgrade_strategy"),
	).Computed()
}

func rke1CloudProvider() fields.Field {
	return block(
		each(text().Computed().Sensitive(), "custom_cloud_provider"),
		each(text(), "name"),
		each(block(
			each(block(
				each(flag().Default(false), "disable_security_group_ingress disable_strict_zone_check"),
				each(text().Computed(), "elb_security_group kubernetes_cluster_id kubernetes_cluster_tag role_arn "+
					"route_table_id subnet_id vpc zone"),
			).Computed(), "global"),
			each(repeated(each(text().Computed(), "region signing_method signing_name signing_region url"),
				each(text().Required(), "service")), "service_override"),
		), "aws_cloud_provider"),
		each(block(
			each(text().Computed().Sensitive(), "aad_client_cert_password"),
			each(text().Computed(), `
				aad_client_cert_path cloud location primary_availability_set_name primary_scale_set_name
				resource_group route_table_name security_group_name subnet_name vm_type vnet_name
				vnet_resource_group`),
			each(text().Required().Sensitive(), "aad_client_id aad_client_secret subscription_id tenant_id"),
			each(flag().Computed(), "cloud_provider_backoff cloud_provider_rate_limit use_instance_metadata "+
				"use_managed_identity_extension"),
			each(number().Computed(), `
				cloud_provider_backoff_duration cloud_provider_backoff_exponent cloud_provider_backoff_jitter
				cloud_provider_backoff_retries cloud_provider_rate_limit_bucket cloud_provider_rate_limit_qps
				maximum_load_balancer_rule_count`),
			each(text().Default("basic").OneOf("basic", "standard"), "load_balancer_sku"),
		), "azure_cloud_provider"),
		each(block(
			each(block(each(text().Computed(), "bs_version"),
				each(flag().Computed(), "ignore_volume_az trust_device_path")).Computed(), "block_storage"),
			each(block(
				each(text().Required(), "auth_url"),
				each(text().Computed(), "ca_file domain_name region tenant_name"),
				each(text().Computed().Sensitive(), "domain_id tenant_id trust_id"),
				each(text().Required().Sensitive(), "password username"),
			).Required(), "global"),
			each(block(
				each(flag().Computed(), "create_monitor manage_security_groups use_octavia"),
				each(text().Computed(), "floating_network_id lb_method lb_provider lb_version subnet_id"),
				each(text().Default("60s"), "monitor_delay"),
				each(number().Default(5), "monitor_max_retries"),
				each(text().Default("30s"), "monitor_timeout"),
			).Computed(), "load_balancer"),
			each(block(each(number().Computed(), "request_timeout"), each(text().Computed(), "search_order")).
				Computed(), "metadata"),
			each(block(each(text().Computed(), "router_id")).Computed(), "route"),
		), "openstack_cloud_provider"),
		each(block(
			each(block(each(text().Computed(), "scsi_controller_type")).Computed(), "disk"),
			each(block(
				each(text().Computed(), "datacenters port"),
				each(text(), "graceful_shutdown_timeout"),
				each(flag().Computed(), "insecure_flag"),
				each(text().Computed().Sensitive(), "password user"),
				each(number().Computed(), "soap_roundtrip_count"),
			).Computed(), "global"),
			each(block(each(text().Computed(), "public_network")).Computed(), "network"),
			each(repeated(
				each(text().Required(), "datacenters name"),
				each(text().Required().Sensitive(), "password user"),
				each(text().Computed(), "port"),
				each(number().Computed(), "soap_roundtrip_count"),
			).Required(), "virtual_center"),
			each(block(each(text().Required(), "datacenter folder server"),
				each(text().Computed(), "default_datastore resourcepool_path")).Required(), "workspace"),
		), "vsphere_cloud_provider"),
	).Computed()
}

func rke1Network() fields.Field {
	return block(
		each(number().Default(0).Between(0, 9000), "mtu"),
		each(dict().Computed(), "options"),
		each(text().Computed().OneOf("aci", "calico", "canal", "flannel", "none", "weave"), "plugin"),
		each(tolerations(), "tolerations"),
		each(block(
			each(text().Required(), `
				aep apic_user_name encap_type extern_dynamic extern_static kube_api_vlan l3out mcast_range_end
				mcast_range_start node_subnet node_svc_subnet service_vlan system_id vrf_name vrf_tenant`),
			each(list().Required(), "apic_hosts l3out_external_networks"),
			each(text(), `
				apic_refresh_ticker_adjust apic_refresh_time apic_subscription_delay capic controller_log_level
				disable_periodic_snat_global_info_sync disable_wait_for_network drop_log_enable
				duration_wait_for_network enable_endpoint_slice ep_registry gbp_pod_subnet host_agent_log_level
				image_pull_policy image_pull_secret infra_vlan install_istio istio_profile kafka_client_crt
				max_nodes_svc_graph mtu_head_room multus_disable no_priority_class node_pod_if_enable
				opflex_client_ssl opflex_device_delete_timeout opflex_log_level opflex_mode opflex_server_port
				overlay_vrf_name ovs_memory_limit pbr_tracking_non_snat pod_subnet_chunk_size run_gbp_container
				run_opflex_server_container service_monitor_interval snat_contract_scope snat_namespace
				snat_port_range_end snat_port_range_start snat_ports_per_node sriov_enable subnet_domain_name tenant
				use_aci_anywhere_crd use_aci_cni_priority_class use_cluster_role use_host_netns_volume
				use_opflex_server_volume use_privileged_container vmm_controller vmm_domain`),
			each(text().Required().Sensitive(), "apic_user_crt apic_user_key token"),
			each(list(), "kafka_brokers"),
			each(text().Sensitive(), "kafka_client_key"),
		), "aci_network_provider"),
		each(block(each(text().Computed(), "cloud_provider")), "calico_network_provider"),
		each(block(each(text().Computed(), "iface")), "canal_network_provider flannel_network_provider"),
		each(block(each(text().Required().Sensitive(), "password")), "weave_network_provider"),
	).Computed()
}

func rke1Services() fields.Field {
	return block(
		each(block(
			each(text().Computed(), "ca_cert creation image path retention"),
			each(text().Computed().Sensitive(), "cert key"),
			each(list(), "external_urls extra_binds extra_env"),
			each(dict().Computed(), "extra_args"),
			each(number().Default(0), "gid uid"),
			each(flag().Computed(), "snapshot"),
			each(block(
				each(flag().Default(true), "enabled"),
				each(number().Default(12), "interval_hours"),
				each(number().Default(6), "retention"),
				each(flag().Default(false), "safe_timestamp"),
				each(number().Computed(), "timeout"),
				each(block(
					each(text().Sensitive(), "access_key secret_key"),
					each(text().Required(), "bucket_name endpoint"),
					each(text(), "custom_ca folder region"),
				), "s3_backup_config"),
			).Computed(), "backup_config"),
		).Computed(), "etcd"),
		each(block(
			each(flag().Default(false), "always_pull_images"),
			each(dict().Computed(), "extra_args"),
			each(list(), "extra_binds extra_env"),
			each(text().Computed(), "image service_cluster_ip_range service_node_port_range"),
			each(block(
				each(text().Default("apiserver.config.k8s.io/v1"), "api_version"),
				each(text().Default("AdmissionConfiguration"), "kind"),
				each(repeated(each(fields.YAML("").Computed(), "configuration"), each(text().Computed(), "name"),
					each(text(), "path")).Computed(), "plugins"),
			), "admission_configuration"),
			each(block(
				each(flag().Default(false), "enabled"),
				each(block(
					each(text().Default("json"), "format"),
					each(number().Default(30), "max_age"),
					each(number().Default(10), "max_backup"),
					each(number().Default(100), "max_size"),
					each(text().Default("/var/log/kube-audit/audit-log.json"), "path"),
					each(fields.YAML("").Computed(), "policy"),
				).Computed(), "configuration"),
			), "audit_log"),
			each(block(each(fields.YAML("").Computed(), "configuration"), each(flag().Default(false), "enabled")),
				"event_rate_limit"),
			each(block(each(fields.YAML("").Sensitive(), "custom_config"), each(flag().Default(false), "enabled")),
				"secrets_encryption_config"),
		).Computed(), "kube_api"),
		each(block(
			each(text().Computed(), "cluster_cidr image service_cluster_ip_range"),
			each(dict().Computed(), "extra_args"),
			each(list(), "extra_binds extra_env"),
		).Computed(), "kube_controller"),
		each(block(
			each(text().Computed(), "cluster_dns_server cluster_domain image infra_container_image"),
			each(dict().Computed(), "extra_args"),
			each(list(), "extra_binds extra_env"),
			each(flag().Computed(), "fail_swap_on"),
			each(flag().Default(false), "generate_serving_certificate"),
		).Computed(), "kubelet"),
		each(block(each(dict().Computed(), "extra_args"), each(list(), "extra_binds extra_env"),
			each(text().Computed(), "image")).Computed(), "kubeproxy scheduler"),
	).Computed()
}
