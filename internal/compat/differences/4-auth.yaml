- types: auth_config_*
  what: A setting that is turned off or removed reaches Rancher, and creating the resource clears the optional settings that it omits. The first plan shows those that the incumbent never sent.
  why: The incumbent cannot send `false` or an empty value, so the old setting stays in force and shows in every plan.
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
- types: auth_config_*
  what: "`enabled = false` turns the provider off, and the plan warns that Rancher then deletes its users, tokens and role bindings. If the provider is to stay on, set `true` before the first apply."
  why: The incumbent leaves a SAML, GitHub, Azure or OIDC provider on, and shows the change in every plan.
  allows:
    - takeover auth-config-enabled/3-disable rancher2_auth_config_okta.a update enabled
    - effect auth-config-enabled/3-disable authConfig/okta enabled
    - effect auth-config-enabled/3-disable authConfig/okta annotations.management.cattle.io/auth-provider-cleanup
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
