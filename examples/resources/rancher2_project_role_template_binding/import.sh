# <project's namespace>:<name>. That namespace is local-p-abcde, or p-abcde for an older project.
terraform import rancher2_project_role_template_binding.developers local-p-abcde:developers
