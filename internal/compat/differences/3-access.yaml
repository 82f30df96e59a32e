- types: global_role, role_template
  what: A rule may have any verb. Those of Kubernetes and Rancher are sent in lower case.
  why: The incumbent refuses legal verbs such as `approve`, and sends `GET`, which Kubernetes never matches.
- types: global_role, role_template
  what: An empty rule block is skipped, so `rules {}` alone removes all rules. Taking out every block still keeps Rancher's rules, and earns a warning.
  why: The incumbent discards all rules after an empty first block, crashes on a later one, and keeps permissions without a word.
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
  what: The type can be imported. A locked feature with another value is an error that says so.
  why: A flag that was set by hand can then be taken over with no write, and so with no restart.
- types: principal (data source)
  what: A result with exactly that name or login is preferred.
  why: The incumbent takes the first result, so `dev` can give `devops-admin`.
