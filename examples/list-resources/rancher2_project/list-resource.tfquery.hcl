list "rancher2_project" "local" {
  provider = rancher2

  config {
    cluster_id = "local"
  }
}
