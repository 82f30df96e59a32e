# Every deliberate difference from the incumbent: see differences.go.
- types: provider
  what: The block is validated before any request. Half a key pair, or a `ca_certs` that is not PEM, is an error. `ca_certs` is the only trust store, for logins too.
  why: The incumbent ignores the first, crashes on the second, and trusts two different sets of authorities.
- types: provider
  what: No credential at all is an error only when something needs one. With `bootstrap = true`, a token in the environment is ignored.
  why: A service account token needs none, and the environment's token is meant for the admin provider.
  allows:
    - schema provider.retries computed
- types: all
  what: An object leaves the state only when Rancher says that it is gone. After a 403 that cannot be settled it stays, with a warning.
  why: Otherwise a lost right or a proxy's error page makes Terraform plan to create everything again.
- types: all
  what: A new object carries the annotation `terraform.cattle.io/create-id`, which the state does not show.
  why: It finds the object again when the answer to its creation is lost, with no duplicate and no guess.
  allows:
    # Rancher adds this one only to a role template that comes with no annotation.
    - effect role-template/* roleTemplate/* annotations.cleanup.cattle.io/rtUpgradeCluster
- types: all
  what: A label or an annotation is removed only if it was applied and has left the configuration. One that somebody else added, or that an import found, is no change. Of the keys in the incumbent's state, those that look like Rancher's are kept.
  why: The incumbent plans away every key that it does not recognise, in every plan if Rancher puts it back, and never removes one of yours that holds `cattle.io/` or `rancher.io/`.
- types: all
  what: Taking out the last `rules` or `machine_pools` block, or another argument whose page says so, plans its removal if this provider applied it. So does `""` for such a string.
  why: The incumbent plans nothing, and the rights, the machines or the setting stay.
  allows:
    - schema rancher2_global_role.inherited_namespaced_rules.rules computed
    - effect */3-clear *annotations.example.test/*
    - effect */3-clear *labels.added
    - effect */3-clear *labels.stage
    - effect */3-clear *labels.team
    - effect */3-clear *labels.tier
    - effect auth-config-directory/3-clear authConfig/* *Attribute
    - effect auth-config-directory/3-clear authConfig/* *ObjectClass
    - effect auth-config-directory/3-clear authConfig/* groupSearchBase
    - effect auth-config-oauth/3-clear authConfig/genericoidc *Endpoint
    - effect auth-config-oauth/3-clear authConfig/genericoidc groupsClaim
    - effect auth-config-oauth/3-clear authConfig/genericoidc jwksUrl
    - effect auth-config-oauth/3-clear authConfig/genericoidc scope
    - effect auth-config-saml/3-clear authConfig/keycloak entityID
    - effect catalog-v2/3-clear * spec.exponentialBackOffValues.*
    - effect cluster-eks/3-clear * *eksConfig.nodeGroups.0.userData
    - effect cluster-eks/3-clear * *eksConfig.publicAccessSources
    - effect cluster-v2-custom/3-clear * spec.rkeConfig.etcd.*
    - effect cluster-v2-custom/3-clear * spec.rkeConfig.machineSelectorConfig
    - effect cluster-v2-custom/3-clear * spec.rkeConfig.machineSelectorFiles
    - effect cluster-v2-custom/3-clear * spec.rkeConfig.networking.stackPreference
    - effect global-role/3-clear globalRole/* description
    - effect global-role/3-clear globalRole/* rules
    - effect namespace/3-clear local/namespace/* resourceQuota.limit.*
    - effect namespace/3-clear project/* resourceQuota.usedLimit.*
    - effect role-template/3-clear roleTemplate/* description
    - effect role-template/3-clear roleTemplate/* rules
- types: cluster, cluster_v2, cloud_credential, machine_config_v2
  what: A certificate authority that is given as base64, of PEM or of DER, is sent as PEM.
  why: The incumbent sends the base64 as it stands, and a registry or a kubeconfig cannot use that.
- types: all
  what: Values from a fixed set are accepted in any letter case and sent as Rancher spells them. Ids and other strings of a known form are checked at plan time.
  why: The incumbent lets them through the plan, and Rancher then refuses them.
- types: all
  what: The space that a file or a heredoc puts around a value is no change, and is not sent. Nor is the indentation of PEM or YAML. A document such as `user_data`, and the maps of a Kubernetes object, are sent as written.
  why: Rancher's v3 API trims what it is sent, so the incumbent shows such a value in every plan. Elsewhere it stores an id or a key that cannot work.
- types: app_v2, cluster, cluster_v2
  what: A YAML argument with a key twice, a second document, or a line that is indented less than the first fails the plan. Empty documents do not count.
  why: The incumbent sends a part of the text, and says nothing of the rest.
  step: "YAML of which the incumbent sent only a part fails the plan. Mend the line that the error names."
- types: all
  what: An update changes only what the configuration changed, and matches pools by name. Finalizers, fields that the schema does not know, extended quotas and the autoscaler's `quantity` stay.
  why: The incumbent writes the whole object from its plan, which erases them.
- types: all
  what: What was emptied or removed in Rancher shows in the plan, such as a project's quota, a secret's data or `inherited_cluster_roles`.
  why: The incumbent keeps the old value in the state.
  step: "What was emptied in Rancher by hand now shows in the plan. Apply to put it back, or change the configuration."
- types: auth_config_*, cloud_credential, cluster, pod_security_admission_configuration_template
  what: A value that is switched off or removed reaches Rancher, such as `tls`, `default_region`, the authorized endpoint, a drain flag or an exemption. The first plan shows what the incumbent left behind, except for a cluster's private registry, which is kept. Creating an auth config clears the optional settings that it omits.
  why: The incumbent cannot send `false` or an empty value, so the old one stays in force and shows in every plan. Rancher's webhook refuses its switch from `min_available` to `max_unavailable`.
  step: "The first plan repairs what the incumbent could not switch off or remove, such as `tls = false`. Read it, and apply."
  allows:
    - takeover auth-config-directory/2-update rancher2_auth_config_* update start_tls
    - takeover auth-config-directory/2-update rancher2_auth_config_* update tls
    - takeover auth-config-directory/2-update rancher2_auth_config_openldap.a update nested_group_membership_enabled
    - takeover auth-config-directory/3-clear rancher2_auth_config_* update certificate
    - takeover auth-config-directory/3-clear rancher2_auth_config_* update *_search_filter
    - takeover auth-config-directory/3-clear rancher2_auth_config_activedirectory.a update default_login_domain
    - takeover auth-config-saml/3-clear rancher2_auth_config_ping.a update entity_id_field
    - recorded auth-config-*/3-clear rancher2_auth_config_* update allowed_principal_ids
    - recorded auth-config-oauth/2-update rancher2_auth_config_github.a update tls
    - recorded auth-config-oauth/3-clear rancher2_auth_config_azuread.a update group_membership_filter
    - takeover auth-config-*/3-clear rancher2_auth_config_* update allowed_principal_ids
    - takeover auth-config-oauth/2-update rancher2_auth_config_github.a update tls
    - takeover auth-config-oauth/3-clear rancher2_auth_config_azuread.a update group_membership_filter
    - effect auth-config-directory/2-update authConfig/* starttls
    - effect auth-config-directory/2-update authConfig/* tls
    - effect auth-config-directory/2-update authConfig/openldap nestedGroupMembershipEnabled
    - effect auth-config-directory/3-clear authConfig/* starttls
    - effect auth-config-directory/3-clear authConfig/* tls
    - effect auth-config-directory/3-clear authConfig/openldap nestedGroupMembershipEnabled
    - effect auth-config-directory/3-clear authConfig/* certificate
    - effect auth-config-directory/3-clear authConfig/* *SearchFilter
    - effect auth-config-directory/3-clear authConfig/activedirectory defaultLoginDomain
    - effect auth-config-saml/3-clear authConfig/ping entityID
    - effect auth-config-*/3-clear authConfig/* allowedPrincipalIds
    - effect auth-config-oauth/2-update authConfig/github tls
    - effect auth-config-oauth/3-clear authConfig/azuread groupMembershipFilter
    - recorded project-edge-cases/2-update rancher2_pod_security_admission_configuration_template.exempt update exemptions
    - recorded psa-template/3-clear rancher2_pod_security_admission_configuration_template.full update description
    - recorded psa-template/3-clear rancher2_pod_security_admission_configuration_template.full update exemptions.0.*
    - takeover project-edge-cases/2-update rancher2_pod_security_admission_configuration_template.exempt update exemptions
    - takeover psa-template/3-clear rancher2_pod_security_admission_configuration_template.full update description
    - takeover psa-template/3-clear rancher2_pod_security_admission_configuration_template.full update exemptions.0.*
    - effect project-edge-cases/2-update podSecurityAdmissionConfigurationTemplate/scn-edge configuration.exemptions.namespaces
    - effect psa-template/3-clear podSecurityAdmissionConfigurationTemplate/scn-psa-full configuration.exemptions.*
    - effect psa-template/3-clear podSecurityAdmissionConfigurationTemplate/scn-psa-full description
    - recorded cloud-credential/3-clear rancher2_cloud_credential.* update *_credential_config.0.default_*
    - takeover cloud-credential/3-clear rancher2_cloud_credential.* update *_credential_config.0.default_*
    - effect cloud-credential/3-clear cloudCredential/* *credentialConfig.default*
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
- types: app_v2, auth_config_*, bootstrap, cloud_credential, cluster_v2, custom_user_token, machine_config_v2, registry, secret, secret_v2, user
  what: If the very first plan runs with `-refresh=false`, it shows an update that changes no value. A plan that refreshes is empty.
  why: These types gain a sensitive write-only argument, and Terraform notes in the state which arguments are sensitive.
  allows:
    - recorded * rancher2_user.* update
    - recorded * rancher2_secret_v2.* update
    - recorded * rancher2_app_v2.* update
    - recorded * rancher2_auth_config_*.* update
    - recorded * rancher2_bootstrap.* update
    - recorded * rancher2_cloud_credential.* update
    - recorded * rancher2_cluster_v2.* update
    - recorded * rancher2_custom_user_token.* update
    - recorded * rancher2_machine_config_v2.* update
    - recorded * rancher2_registry.* update
    - recorded * rancher2_secret.* update
- types: token, custom_user_token
  what: A `ttl` that is unset, 0 or above the server's maximum is no change. `expires_at` shows the real expiry.
  why: The incumbent replaces such a token on every apply.
  allows:
    - schema rancher2_token.ttl default
    - schema rancher2_custom_user_token.ttl default
- types: token, custom_user_token, bootstrap
  what: Where `/v3/tokens` no longer answers, a token comes from the `ext.cattle.io` API. One with a `cluster_id` is then an error, unless Rancher holds it to that cluster.
  why: Rancher is dropping the old API, and 2.15 accepts a token of the new one wherever its user has rights.
- types: token, custom_user_token
  what: A new token whose `cluster_id` names no cluster is an error, where its user can tell.
  why: Rancher would mint a token that is good for nothing.
- types: token, custom_user_token
  what: Changing `renew` keeps the token. Both types can be imported.
  why: It says what to do at expiry, and is no part of the token.
  allows:
    - schema rancher2_token.renew force_new
    - schema rancher2_custom_user_token.renew force_new
- types: token, custom_user_token
  what: "`labels` and `annotations` stay in the state alone, and adding the first of them to an existing token is no change."
  why: Rancher drops them, so the incumbent shows them in every plan.
- types: user
  what: The password is set only when it changes. `must_change_password` is updated in place, and is no change once the user has chosen a password.
  why: The incumbent resets the password on every update, which clears that flag, and then replaces the user.
  allows:
    - schema rancher2_user.must_change_password force_new
    - takeover user-must-change-password/2-update rancher2_user.a update must_change_password
    - recorded user-must-change-password/2-update rancher2_user.a update must_change_password
    - effect user-must-change-password/2-update user/* mustChangePassword
    - effect user-must-change-password/2-update setting/first-login value
- types: user (data source)
  what: With neither `username` nor `name` it is an error.
  why: The incumbent returns nothing and says nothing.
- types: bootstrap
  what: A refresh replaces a dead token, and never drops the resource. A replacement keeps a generated password. A changed `token_ttl` rotates the token, and a changed `ui_default_landing` is sent.
  why: The state may hold the only copy of the admin's password, and the admin provider needs a live token during the plan.
- types: global_role, role_template
  what: A rule may have any verb. Those of Kubernetes and Rancher are sent in lower case, and any other earns a warning with the nearest known one.
  why: The incumbent refuses legal verbs such as `approve`, and sends `GET`, which Kubernetes never matches.
- types: global_role, role_template
  what: An empty rule block is skipped, so `rules {}` alone removes all rules. Rules that this provider never applied stay when there is no block, and earn a warning.
  why: The incumbent discards all rules after an empty first block, crashes on a later one, and keeps permissions without a word.
- types: role_template
  what: "`external_rules` are sent only while `external` is true. A destroy waits until the role is gone, and for the roles that inherit from it."
  why: Rancher's webhook refuses the first otherwise, and the incumbent can fail to destroy a role together with its heir.
- types: cluster_role_template_binding, project_role_template_binding
  what: A binding for both a user and a group, or a new one for neither, fails the plan.
  why: Rancher refuses both, which the incumbent finds only at apply.
- types: cluster_role_template_binding, project_role_template_binding, global_role_binding
  what: A `user_id` that no user has is an error. So are a `user_id` and a `user_principal_id` of two people, and `group_id` beside `group_principal_id`.
  why: Rancher stores them unchecked, and gives the role to nobody or to the wrong person.
- types: global_role, role_template, feature
  what: A change that Rancher ignores is an error, such as one to a built-in role's rules, or to a feature of Rancher Prime.
  why: The incumbent reports success, and shows the change in every plan.
- types: feature
  what: An apply that restarts Rancher waits until it has gone down and is back. An unknown name leaves nothing in the state, and the type can be imported.
  why: The incumbent can finish before the restart begins, or fail because of it.
- types: principal (data source)
  what: A result with exactly that name or login is preferred, and several that fit equally well are an error.
  why: The incumbent takes the first result, so `dev` can give `devops-admin`.
- types: auth_config_*
  what: "`enabled = false` turns the provider off. If it is to stay on, set `true` before the first apply. The provider that issued your own token is refused."
  why: The incumbent leaves a SAML, GitHub, Azure or OIDC provider on, and shows the change in every plan.
  step: "`enabled = false` now takes effect. If the provider is to stay on, set `true` before the first apply."
  allows:
    - takeover auth-config-enabled/3-disable rancher2_auth_config_okta.a update enabled
    - effect auth-config-enabled/3-disable authConfig/okta enabled
    - effect auth-config-enabled/3-disable authConfig/okta annotations.management.cattle.io/auth-provider-cleanup
- types: auth_config_*
  what: A provider that is turned off, destroyed or replaced keeps its users, tokens and role bindings, unless `delete_users_on_disable = true`. A destroy erases the settings of one that is off too.
  why: The incumbent has Rancher delete them all, which no plan shows.
  step: "Turning a provider off keeps its users. Set `delete_users_on_disable = true` where they should go."
  allows:
    - effect auth-config-* authConfig/* annotations.management.cattle.io/auth-provider-cleanup
    - effect auth-config-enabled/3-disable authConfig/okta annotations.terraform.cattle.io/turned-off
- types: auth_config_activedirectory, auth_config_freeipa, auth_config_openldap
  what: An apply ends the session that Rancher opens for the test user.
  why: It never expires, and the incumbent leaves one behind each time.
  allows:
    - effect auth-config-* token/(Token via * Configuration)* only *
- types: auth_config_githubapp, auth_config_generic_oidc, auth_config_freeipa
  what: "`private_key`, which is now always sensitive, and FreeIPA's `nested_group_membership_enabled` stay in the state. One update in place puts them there."
  why: Rancher returns neither, so the incumbent stores nothing, shows them in every plan and prints the GitHub App's key.
  allows:
    - takeover auth-config-private-keys/* rancher2_auth_config_* update private_key
    - takeover auth-config-directory/1-create rancher2_auth_config_freeipa.a update nested_group_membership_enabled
- types: auth_config_activedirectory
  what: The two `migration-` annotations that Rancher adds are kept, and are no change.
  why: The incumbent deletes them when `annotations` is set. They record that Rancher's migration of user ids has run.
  allows:
    - effect auth-config-directory/* authConfig/activedirectory annotations.migration-*
    - back auth-config-directory/* rancher2_auth_config_activedirectory.a update annotations.migration-*
- types: auth_config_*
  what: A restricted `access_mode` with no `allowed_principal_ids` fails the plan. A URL, PEM or XML value that Rancher cannot use earns a warning. Every provider can be imported.
  why: The incumbent finds the first only at apply, and the second shows only when somebody tries to log in.
- types: project
  what: Creating a project whose name is taken earns a warning.
  why: Rancher allows it, and a lookup by that name then fails.
- types: project
  what: Destroying a project takes its namespaces out of it first, and the plan names them. Only `force_destroy = true` deletes them.
  why: Rancher deletes them with the project, and all that they hold, whether or not Terraform manages them.
  step: "A destroy keeps the namespaces. Set `force_destroy = true` where it should delete them."
- types: namespace, secret, registry, certificate
  what: While its cluster is being removed, an object in it is not read or changed. It stays in the state until the cluster is gone.
  why: Rancher answers for such a cluster from `local`, where the incumbent reads and deletes the object of the same name.
- types: project, namespace
  what: With `wait_for_cluster = false`, the object is created although the cluster is not yet active. A namespace waits until the cluster can be reached.
  why: The incumbent fails at once, so a new cluster needs a second apply.
- types: namespace
  what: The label `kubernetes.io/metadata.name` and a container limit inherited from the project are no change.
  why: The server puts both back, so the incumbent shows them in every plan.
- types: namespace
  what: A namespace that was taken out of its project is moved back, and one can move to a project with a quota. A `project_id` in another cluster is a change, whose apply fails while the namespace exists.
  why: The incumbent overlooks the first and the last, and fails at the second. A replacement would delete all that the namespace holds.
- types: namespace
  what: Namespaces of a project with a quota are changed one at a time, and one that does not fit waits for the others to make room. A quota that fails validation is an error, and stays in the plan.
  why: Created together they can overrun the quota, and then are active with a quota of zero.
- types: secret_v2, config_map_v2, storage_class_v2, catalog_v2 (data sources)
  what: An object that the user may not read is an error. A missing one still gives nulls.
  why: The incumbent reports both as missing.
- types: secret, registry, certificate
  what: One that lives in a namespace follows it to another project, and is not replaced. A missing `name`, and two `registries` blocks with one address, fail the plan.
  why: The Kubernetes secret is the same one. Rancher requires a name, and holds one entry for each address.
- types: secret, registry, certificate
  what: A project-wide one is created with the label `management.cattle.io/project-scoped-secret`.
  why: Without it, Rancher copies nothing into the project's namespaces until one of them changes.
- types: secret, secret_v2, registry (data sources)
  what: "`data` and `registries` are sensitive, so a root output that shows them needs `sensitive = true`."
  why: The incumbent prints a secret's values in plans and logs.
  step: "Add `sensitive = true` to a root output that shows `data` or `registries`."
  allows:
    - schema data.rancher2_secret.data sensitive
    - schema data.rancher2_secret_v2.data sensitive
    - schema data.rancher2_registry.registries sensitive
- types: machine_config_v2, cloud_credential, auth_config_*
  what: An optional sensitive argument that an import found stays as it is until an apply sets it. An empty string clears it.
  why: Terraform generates `null` for it, and clearing a machine config's password replaces its machines.
- types: secret, secret_v2, registry, certificate, other types with a secret, and all data sources
  what: "`annotations` lacks the copies of the object that kubectl and Fleet keep there, unless the configuration sets them."
  why: They hold the secret, and `annotations` shows in plans.
- types: secret, secret_v2, config_map_v2, registry
  what: An update writes only the keys and the registries that its plan changed. So does one of any other map.
  why: The incumbent puts back what somebody else has changed since the plan.
- types: catalog_v2
  what: "`ca_bundle` may also be PEM, or base64 of PEM."
  why: Rancher takes only base64 of DER, and fails to download with anything else.
- types: certificate
  what: ECDSA and Ed25519 keys are accepted, `description` can be removed, and the type can be imported.
  why: Rancher allows all three.
  allows:
    - takeover project-certificate/3-clear rancher2_certificate.* update description
    - effect project-certificate/3-clear local/*:scn-certificate-* description
- types: secret_v2, config_map_v2, storage_class_v2, catalog_v2
  what: What Kubernetes cannot change in place replaces the object. That is `name`, a secret's `type`, a storage class's `parameters`, and `data` or `immutable` while immutable.
  why: The incumbent plans an update, which Kubernetes refuses.
  allows:
    - schema rancher2_secret_v2.name force_new
    - schema rancher2_secret_v2.type force_new
    - schema rancher2_catalog_v2.name force_new
    - schema rancher2_storage_class_v2.parameters force_new
    - fails v2-refused-updates/2-update
- types: secret_v2, config_map_v2, storage_class_v2, catalog_v2
  what: An update plans `resource_version` as unknown. An object whose cluster was deleted leaves the state.
  why: The incumbent hands on a stale version, and fails on such an object.
- types: secret_v2
  what: A value that is not UTF-8 is left out of `data`, and is kept by an update. What Kubernetes adds to a service account's token is no change.
  why: The incumbent damages the first, and shows the second in every plan.
- types: storage_class_v2
  what: "`mount_options` is sent in the configured order. `reclaim_policy = \"Recycle\"` fails the plan."
  why: A later option overrides an earlier one, so sorting changes their meaning. Kubernetes refuses that policy.
  allows:
    - schema rancher2_storage_class_v2.reclaim_policy one_of
    - effect storage-class-v2/* local/storage.k8s.io.storageclass/scn-storage-class-full mountOptions.*
- types: catalog_v2
  what: An update waits for the download of the new address. An unset `git_branch` goes when `git_repo` does, and `secret_namespace` without `secret_name` earns a warning.
  why: The incumbent believes the result of the download before, and says nothing of the ignored namespace.
- types: app_v2
  what: "`labels` and `annotations` are set on the app object, so `labels` is an error for a user who may not update that. The app's own `objectset.rio.cattle.io/` annotations are not sent to the chart."
  why: The incumbent sets neither there, so both show in every plan.
  step: "The first plan sets `labels` and `annotations`, which the incumbent never did. It runs no upgrade for labels."
  allows:
    - recorded app-v2-failures/1-create rancher2_app_v2.labelled update annotations.example.test/owner
    - recorded app-v2-failures/1-create rancher2_app_v2.labelled update labels.tier
    - takeover app-v2-failures/1-create rancher2_app_v2.labelled update annotations.example.test/owner
    - takeover app-v2-failures/1-create rancher2_app_v2.labelled update labels.tier
    - effect app-v2-failures/1-create local/catalog.cattle.io.app/scn-app-failures/labelled metadata.annotations.example.test/owner
    - effect app-v2-failures/1-create local/catalog.cattle.io.app/scn-app-failures/labelled metadata.labels.tier
    - effect app-v2/* local/catalog.cattle.io.app/scn-app/front spec.chart.metadata.annotations.objectset.rio.cattle.io/*
- types: app_v2
  what: "`values` are read from the release, so an import fills them in and a change made elsewhere shows. Omitted, they keep what an imported release has."
  why: The incumbent never reads them, and its next upgrade drops them with no word in the plan.
  step: "A value that was changed outside Terraform shows in the plan by its path. To keep it, read it with `helm get values` and add it to `values`."
- types: app_v2
  what: "`force_upgrade` turns server-side apply off."
  why: Helm 4, in Rancher 2.15, refuses the two together, so the incumbent's upgrade fails.
  allows:
    - fails app-v2/2-update
    # What that upgrade left.
    - effect app-v2/3-clear local/catalog.cattle.io.operation/* status.*
    - effect app-v2/3-clear local/catalog.cattle.io.app/scn-app/front status._applyMethod
- types: app_v2
  what: A failed install is stored as tainted, and a release that is not deployed is planned for an upgrade. Every Helm operation, the uninstall too, ends within the timeout and shows its log.
  why: The incumbent forgets the first, takes the second for done, and can wait for ever.
- types: app_v2
  what: Changing only `wait`, `cleanup_on_fail`, `labels` or `project_id` runs no upgrade. A new `project_id` moves the namespace, and fails if that has been put in a third project.
  why: Helm needs none of them, and the incumbent ignores the new project.
- types: app_v2
  what: A name or namespace that a certified chart dictates is no change, nor is the version that a range in `chart_version` gave.
  why: The incumbent replaces or upgrades such an app on every apply.
- types: cluster, cluster_v2, cluster_sync
  what: A refresh keeps `kube_config` while it works, and gets a whole new one when it does not. A failure is a warning. `generate_kube_config = false` mints no token at all.
  why: The incumbent leaves a 30-day token behind on every refresh of a cluster that it cannot reach, and a dead cluster blocks its plans.
- types: cluster, cluster_v2, cluster_sync
  what: The token of a new `kube_config` is good for its own cluster only. A resource revokes it with the kubeconfig. A data source's lives at most 72 hours, unless `kube_config_ttl` says otherwise.
  why: The incumbent's token is good for all of Rancher for 30 days, and is never revoked.
  step: "A new `kube_config` is good for its own cluster only, and a data source's for 72 hours. Set `kube_config_ttl` for longer."
  allows:
    - effect cluster-* token/(Kubeconfig token* only *
- types: cluster
  what: "`cluster_registration_token` is sensitive, and so are the data source's `kube_config`, `oke_config` and `rke_config`. A root output of one needs `sensitive = true`. If the very first plan runs with `-refresh=false`, it shows an update that changes no value, as does the incumbent's on the way back."
  why: The incumbent prints these credentials in plans. Terraform can hide a computed block only as a whole.
  step: "Add `sensitive = true` to a root output that shows `cluster_registration_token`, or the data source's `kube_config`, `oke_config` or `rke_config`."
  allows:
    - schema *rancher2_cluster.cluster_registration_token sensitive
    - schema data.rancher2_cluster.kube_config sensitive
    - schema data.rancher2_cluster.oke_config sensitive
    - schema data.rancher2_cluster.rke_config sensitive
    - recorded * rancher2_cluster.* update
    - back cluster-* rancher2_cluster.* update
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
  what: For an imported EKS, AKS or GKE cluster, nothing is sent that is not configured.
  why: The incumbent sends empty values as if to clear them, and Rancher refuses its every update of an imported GKE cluster.
  allows:
    - fails cluster-hosted-imported/2-update
- types: cluster, cluster_driver
  what: Asking an existing cluster for what Rancher takes only at creation, such as an EKS cluster's `kms_key` or `region`, fails the plan. Switching such a value off or leaving it out is a warning and no change. `driver` and `actual_url` never cause one.
  why: Rancher ignores these, so the incumbent reports success and shows them in every plan.
  step: "A value that the incumbent showed in every plan, such as a changed `region`, fails the plan. Put the old one back."
- types: cluster
  what: An imported EKS, AKS or GKE cluster keeps the pools that no block has named, and its state does not show them. An AKS or GKE cluster's `node_pools` take effect if this provider created or imported the resource.
  why: Rancher deletes every pool that is not in the list, while the plan shows only an addition. The incumbent ignores those `node_pools`, so sending them for its state could reshape live pools.
- types: cluster
  what: A new `fleet_workspace_name` that does not exist fails the apply before anything is written.
  why: Rancher stores any name, and the cluster is then in no workspace.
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
  step: "The first plan sends `grace_period = -1`. No machine is replaced."
  allows:
    - takeover cluster-v2-edges/1-create rancher2_cluster_v2.edges update rke_config.0.upgrade_strategy.0.worker_drain_options.0.grace_period
    - recorded cluster-v2-edges/1-create rancher2_cluster_v2.edges update rke_config.0.upgrade_strategy.0.worker_drain_options.0.grace_period
    # The same update, in which an empty list or map becomes null.
    - recorded cluster-v2-edges/1-create rancher2_cluster_v2.edges update rke_config.0.machine_selector_config.0.machine_label_selector.0.match_labels
    - recorded cluster-v2-edges/1-create rancher2_cluster_v2.edges update rke_config.0.registries.0.mirrors.*
    - effect cluster-v2-edges/1-create * spec.rkeConfig.upgradeStrategy.workerDrainOptions.gracePeriod
- types: cluster_v2
  what: The `machine_selector_config` blocks that only the incumbent applied stay as they are when they all leave the configuration.
  why: The incumbent keeps them too, but resets each `config` to its default, which reconfigures the nodes.
- types: cluster, cluster_v2
  what: An agent's amounts are sent as written, so `0.8` stays `0.8`. Amounts and affinity compare by meaning, and their drift shows in the plan.
  why: The incumbent rewrites the amounts of a `cluster_v2`, and cannot read them back.
  allows:
    - effect cluster-v2-custom/* *AgentDeploymentCustomization.overrideResourceRequirements.*
- types: cluster, cluster_v2
  what: Where a block can be repeated and Rancher holds only one, the plan warns and names the one that counts.
  why: The incumbent drops the others in silence.
- types: cluster_v2
  what: What Rancher's webhook adds for a pod security template, and the order of `kube-apiserver-arg`, are no change. `additional_manifest` compares by meaning. A change to `data_directories` fails the plan.
  why: The incumbent shows the first two in every plan, and reconfigures the servers for a comment in the third. Rancher refuses the last.
- types: cluster_v2
  what: An update waits under `timeouts.update`, until every node has the change, also in a custom cluster. A node that fails its plan, or a snapshot that is not stored, fails it at once. The data source fails for a cluster that does not exist.
  why: The incumbent takes the condition from before the update as its end, and gives nulls for a missing cluster.
- types: cluster_v2
  what: "`etcd_snapshot_restore` restores only when it is added or its `generation` is raised, and must name a good snapshot of its own cluster. A bare file needs `local_file = true`."
  why: Rancher restores again for any change to the block. It takes an unknown name for a file, and deletes the node's etcd data before it looks for that.
  step: "To restore a file of which Rancher has no record, set `local_file = true` in `etcd_snapshot_restore`."
- types: cluster_v2
  what: A new certificate rotation fails the plan if it names a service that the distribution lacks, or `supervisor` with no service that selects the servers.
  why: The first leaves the node's server stopped, and the second rotates nothing.
- types: cluster_v2, machine_config_v2
  what: Destroying a cluster keeps its machine configs, and deletes Rancher's records of its snapshots in S3. The files in S3 stay.
  why: With the incumbent, a cluster that is replaced loses the configs that its successor names, and such a record holds the deletion for ever on Rancher 2.15.
- types: cloud_credential
  what: A Harvester credential that is given a data source's `kube_config` gets a token of its own, which is revoked with it.
  why: The data source's token lives 72 hours, where the incumbent's lives 30 days.
- types: cluster_v2
  what: An empty `kubernetes_version` and a pool with no role fail the plan. A machine config, credential or secret that does not exist fails the apply before anything is written.
  why: Rancher stores such a cluster, and never gets further with it.
- types: machine_config_v2
  what: A new Azure machine config with `private_address_only = true` needs `no_public_ip = true`.
  why: Rancher has no such setting as the first, so the machines would get public addresses.
- types: machine_config_v2, cluster_v2
  what: A plan that changes a pool's machine config warns that Rancher replaces its machines, and names the pools.
  why: The incumbent's plan shows one field.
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
  what: A Google credential activates the node driver `google`. A user who may not activate a driver can still create its credential.
  why: The incumbent needs a cluster driver that newer releases of Rancher lack.
  allows:
    - fails cloud-credential-google/*
- types: custom_user_token
  what: Moving `password` to `password_wo` keeps the token. Another password still replaces it.
  why: The move takes the password out of the state, and must not revoke a token that is in use.
  allows:
    - schema rancher2_custom_user_token.password force_new
