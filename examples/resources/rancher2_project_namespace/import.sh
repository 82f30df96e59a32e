# <cluster_id>.<name>, or <project_id>.<name>
terraform import rancher2_project_namespace.monitoring local.monitoring
