list "rancher2_manifest" "network_policies" {
  provider = rancher2

  config {
    cluster_id  = "local"
    api_version = "networking.k8s.io/v1"
    kind        = "NetworkPolicy"
  }
}
