list "rancher2_secret_v2" "local" {
  provider = rancher2

  config {
    cluster_id = "local"
  }
}
