resource "rancher2_cluster" "warehouse" {
  name                 = "warehouse"
  generate_kube_config = false
}

resource "rancher2_cluster_sync" "warehouse" {
  cluster_id           = rancher2_cluster.warehouse.id
  wait_catalogs        = true
  generate_kube_config = false
}

# Created once the cluster is ready.
resource "rancher2_namespace" "tools" {
  project_id = rancher2_cluster_sync.warehouse.default_project_id
  name       = "tools"
}
