- types: global_role, role_template
  what: A rule may have any verb. Those of Kubernetes and Rancher are sent in lower case.
  why: The incumbent refuses legal verbs such as `approve`, and sends `GET`, which Kubernetes never matches.
- types: global_role, role_template
  what: An empty rule block is skipped, so `rules {}` alone removes all rules. Taking out every block still keeps Rancher's rules, and earns a warning.
  why: The incumbent discards all rules after an empty first block, crashes on a later one, and keeps permissions without a word.
- types: global_role, role_template, auth_config_*
  what: Changing a description, a search filter or another argument whose page says so to `""` empties it, if this provider applied its last value.
  why: The incumbent takes `""` for an omitted argument, so it can never empty one.
- types: global_role
  what: "`inherited_cluster_roles` that were emptied in Rancher show in the plan."
  why: The incumbent does not notice.
- types: role_template
  what: "`external_rules` are sent only while `external` is true. A destroy waits until the role is gone, and for the roles that inherit from it."
  why: Rancher's webhook refuses the first otherwise, and the incumbent can fail to destroy a role together with its heir.
- types: cluster_role_template_binding, project_role_template_binding
  what: A binding for both a user and a group, or a new one for neither, fails the plan.
  why: Rancher refuses both, which the incumbent finds only at apply.
- types: feature
  what: An apply that restarts Rancher waits until it has gone down and is back. An unknown name leaves nothing in the state, and the type can be imported.
  why: The incumbent can finish before the restart begins, or fail because of it.
- types: principal (data source)
  what: A result with exactly that name or login is preferred.
  why: The incumbent takes the first result, so `dev` can give `devops-admin`.
