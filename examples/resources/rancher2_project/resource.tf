resource "rancher2_project" "shop" {
  cluster_id  = "local"
  name        = "Shop"
  description = "The web shop and its jobs"

  resource_quota {
    project_limit {
      limits_cpu    = "8"
      limits_memory = "16Gi"
    }
    namespace_default_limit {
      limits_cpu    = "2"
      limits_memory = "4Gi"
    }
  }

  container_resource_limit {
    limits_cpu    = "500m"
    limits_memory = "256Mi"
  }
}
