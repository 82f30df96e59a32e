resource "rancher2_project" "shop" {
  cluster_id = "local"
  name       = "Shop"
}

resource "rancher2_namespace" "checkout" {
  project_id = rancher2_project.shop.id
  name       = "checkout"
  labels     = { team = "payments" }

  container_resource_limit {
    limits_memory = "512Mi"
  }
}
