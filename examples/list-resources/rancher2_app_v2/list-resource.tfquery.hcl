list "rancher2_app_v2" "local" {
  provider = rancher2

  config {
    cluster_id = "local"
  }
}
