import {
  to = rancher2_project_namespace.monitoring
  identity = {
    cluster_id = "local"
    name       = "monitoring"
  }
}
