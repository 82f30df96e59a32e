- types: cluster, cluster_v2, cluster_sync
  what: A refresh keeps `kube_config` while its token is valid, and gets a whole new one when it is not. A failure is a warning. `generate_kube_config = false` mints no token at all.
  why: The incumbent leaves a 30-day token behind on every refresh of a cluster that it cannot reach, and a dead cluster blocks its plans.
  allows:
    - effect cluster-* token/(Kubeconfig token)* only *
- types: cluster
  what: A create waits until an import can be registered, or a hosted cluster is built. An update of a disconnected cluster ends with a warning.
  why: The incumbent trusts the first seconds, in which every new cluster reports `active`. If it misses them, an import with `imported_config` times out.
  allows:
    - fails cluster-imported/1-create
    # In those seconds it also makes the token that Rancher is about to make.
    - effect cluster-imported/* clusterRegistrationToken/*:default-token creatorId
    - effect cluster-imported/* clusterRegistrationToken/*:default-token labels.cattle.io/creator
    - recorded cluster-aks-timeout/1-create rancher2_cluster.aks replace*
- types: cluster
  what: A value that is switched off or removed reaches Rancher, such as the authorized endpoint, a drain flag, `authorized_ip_ranges`, `imported_config` or a part of an agent customization. The first plan shows what the incumbent left behind, except for a private registry, which is kept.
  why: The incumbent never sends these, so they stay in every plan. Rancher's webhook refuses its switch from `min_available` to `max_unavailable`.
  allows:
    - fails cluster-imported/2-update
    - recorded cluster-imported/3-clear rancher2_cluster.bare update cluster_auth_endpoint.0.*
    - takeover cluster-imported/3-clear rancher2_cluster.bare update cluster_auth_endpoint.0.*
    - takeover cluster-aks*/2-update rancher2_cluster.aks update aks_config_v2.0.authorized_ip_ranges
    - takeover cluster-rke2-k3s/2-update rancher2_cluster.rke2 update rke2_config.0.upgrade_strategy.0.drain_*_nodes
    - effect cluster-aks*/2-update cluster/(cla-aks) *aksConfig.authorizedIpRanges
    - effect cluster-rke2-k3s/2-update cluster/(clk-rke2) rke2Config.rke2upgradeStrategy.drain*Nodes
    - effect cluster-imported/3-clear cluster/(cli-bare) localClusterAuthEndpoint.*
    - effect cluster-imported/3-clear cluster/(cli-full-renamed) importedConfig.privateRegistryURL
    # What the incumbent's refused update would have set.
    - effect cluster-imported/3-clear cluster/(cli-full-renamed) defaultPodSecurityAdmissionConfigurationTemplateName
    - effect cluster-imported/3-clear cluster/(cli-full-renamed) desired*Image
    - effect cluster-imported/3-clear cluster/(cli-full-renamed) dockerRootDir
    - effect cluster-imported/3-clear cluster/(cli-full-renamed) enableNetworkPolicy
- types: cluster
  what: An update sends only what changed, matches pools by name and keeps what the schema does not know. For an imported EKS, AKS or GKE cluster, nothing is sent that is not configured.
  why: The incumbent wipes such settings as `ebsCSIDriver`, and Rancher refuses its every update of an imported GKE cluster.
  allows:
    - fails cluster-hosted-imported/2-update
- types: cluster, cluster_driver
  what: A change to what Rancher takes only at creation, such as an EKS cluster's `kms_key`, is a warning and no change. `driver` and `actual_url` never cause one.
  why: Rancher ignores these, so the incumbent shows them in every plan.
- types: cluster
  what: Creating an OKE cluster while its cluster driver is inactive fails at once, and makes nothing.
  why: Rancher would drop the block and make an empty import, for which the incumbent waits until it times out.
  allows:
    - recorded cluster-oke/1-create rancher2_cluster.oke replace
- types: cluster, node_pool
  what: Creating an RKE1 cluster or pool is an error that says why. On a Rancher that has no node pools, one in the state is taken as deleted.
  why: RKE1 left Rancher in 2.12, and there the incumbent can neither plan nor destroy a state that holds a pool.
- types: cluster_sync
  what: An update uses `timeouts.update`, every wait has a deadline, and `synced = false` is no change. The type can be imported.
  why: The incumbent can wait for ever, and never settles on `synced = false`.
- types: cluster_proxy_config_v2
  what: Labels and annotations reach Rancher, an import reads its id, and the data source takes `cluster_id`.
  why: The incumbent sends neither map, imports an empty object, and has a data source that gives only nulls.
  allows:
    - takeover cluster-proxy-config/* rancher2_cluster_proxy_config_v2.proxy update labels.team
    - takeover cluster-proxy-config/* rancher2_cluster_proxy_config_v2.proxy update annotations.example.test/note
    - effect cluster-proxy-config/* metadata.labels.team
    - effect cluster-proxy-config/* metadata.annotations.example.test/note
