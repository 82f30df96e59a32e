list "rancher2_cluster_role_template_binding" "local" {
  provider = rancher2

  config {
    cluster_id = "local"
  }
}
