list "rancher2_project_namespace" "local" {
  provider = rancher2

  config {
    cluster_id = "local"
  }
}
