- types: cluster_v2
  what: An update changes only what the configuration changed. Finalizers, fields that the schema does not know and the autoscaler's `quantity` stay.
  why: The incumbent writes the whole cluster from its plan, which erases them.
- types: cluster_v2
  what: A machine config that is made in the cluster's own apply works, also for a pool that is inserted before others.
  why: The incumbent fails with "Provider produced inconsistent final plan".
  allows:
    - fails cluster-v2-unknown-ref/1-create
    - fails cluster-v2-pool-insert/2-update
    - recorded cluster-v2-unknown-ref/1-create rancher2_cluster_v2.ref create
    - recorded cluster-v2-pool-insert/2-update rancher2_cluster_v2.insert update rke_config.0.machine_pools
- types: cluster_v2
  what: "`grace_period = -1` reaches Rancher, so the first plan shows it. No machine is replaced for it."
  why: The incumbent sends 0, which gives pods no time to stop.
  allows:
    - takeover cluster-v2-edges/1-create rancher2_cluster_v2.edges update rke_config.0.upgrade_strategy.0.worker_drain_options.0.grace_period
    - recorded cluster-v2-edges/1-create rancher2_cluster_v2.edges update rke_config.0.upgrade_strategy.0.worker_drain_options.0.grace_period
    # The same update, in which an empty list or map becomes null.
    - recorded cluster-v2-edges/1-create rancher2_cluster_v2.edges update rke_config.0.machine_selector_config.0.machine_label_selector.0.match_labels
    - recorded cluster-v2-edges/1-create rancher2_cluster_v2.edges update rke_config.0.registries.0.mirrors.*
    - effect cluster-v2-edges/1-create * spec.rkeConfig.upgradeStrategy.workerDrainOptions.gracePeriod
- types: cluster_v2
  what: Removing every `machine_selector_config` block keeps them as they are.
  why: The incumbent keeps them too, but resets each `config` to its default, which reconfigures the nodes.
  allows:
    - back cluster-v2-custom/3-clear rancher2_cluster_v2.full update rke_config.0.machine_selector_config.1.config
    - effect cluster-v2-custom/3-clear * spec.rkeConfig.machineSelectorConfig.1.config.*
- types: cluster, cluster_v2
  what: An agent's amounts are sent as written, so `0.8` stays `0.8`. Amounts and affinity compare by meaning, and their drift shows in the plan.
  why: The incumbent rewrites the amounts of a `cluster_v2`, and cannot read them back.
  allows:
    - effect cluster-v2-custom/* *AgentDeploymentCustomization.overrideResourceRequirements.*
- types: cluster, cluster_v2
  what: Where a block can be repeated and Rancher holds only one, the plan warns and names the one that counts.
  why: The incumbent drops the others in silence.
- types: cluster_v2
  what: What Rancher's webhook adds for a pod security template, and the order of `kube-apiserver-arg`, are no change. A change to `data_directories` earns a warning.
  why: The incumbent shows the first two in every plan, and Rancher refuses the last.
- types: cluster_v2
  what: An update waits under `timeouts.update`, until Rancher has seen the change. The data source fails for a cluster that does not exist.
  why: The incumbent takes the condition from before the update as its end, and gives nulls for a missing cluster.
- types: machine_config_v2
  what: "These reach Rancher: EC2's `access_key` and `secret_key`, Azure's `docker_port`, OpenStack's `server_group_id` and `server_group_name`, and Google's `preemptable`, `sub_network`, `use_internal_ip`, `use_internal_ip_only`, `user_data` and `username`. On an existing machine config they wait, with a warning, for the block's next change."
  why: The incumbent never gets them there. Sending them on their own would replace the machines.
  allows:
    - effect machine-config-azure/* accessKey
    - effect machine-config-azure/* secretKey
    - effect machine-config-azure/* dockerPort
    - effect machine-config-google/* preemptible
    - effect machine-config-google/* subnetwork
    - effect machine-config-google/* useInternalIp*
    - effect machine-config-google/* userdata
    - effect machine-config-google/* username
- types: machine_config_v2
  what: Once a Google machine config's `user_data` has reached Rancher, remove it and apply before you go back to the incumbent.
  why: The incumbent fails to read a Google machine config that has user data, whoever set it.
  allows:
    - back machine-config-google/* error
- types: machine_config_v2, cloud_credential
  what: Changing to another driver's block replaces the resource. A machine config can be imported, and a credential's import id needs no driver.
  why: The incumbent plans an update that cannot work.
- types: cloud_credential
  what: A default that leaves the configuration, such as `default_region`, is cleared. The first plan shows those that the incumbent left behind.
  why: The incumbent never clears one, and shows it in every plan.
  allows:
    - recorded cloud-credential/3-clear rancher2_cloud_credential.* update *_credential_config.0.default_*
    - takeover cloud-credential/3-clear rancher2_cloud_credential.* update *_credential_config.0.default_*
    - effect cloud-credential/3-clear cloudCredential/* *credentialConfig.default*
- types: cloud_credential
  what: A Google credential activates the node driver `google`. A user who may not activate a driver can still create its credential.
  why: The incumbent needs a cluster driver that newer releases of Rancher lack.
  allows:
    - fails cloud-credential-google/*
