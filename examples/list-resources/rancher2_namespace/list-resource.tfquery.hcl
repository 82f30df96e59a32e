list "rancher2_namespace" "payments" {
  provider = rancher2

  config {
    cluster_id = "local"
    labels     = { team = "payments" }
  }
}
