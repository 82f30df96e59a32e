list "rancher2_catalog_v2" "local" {
  provider = rancher2

  config {
    cluster_id = "local"
  }
}
