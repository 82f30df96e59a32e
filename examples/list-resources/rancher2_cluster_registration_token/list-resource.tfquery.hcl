list "rancher2_cluster_registration_token" "local" {
  provider = rancher2

  config {
    cluster_id = "local"
  }
}
