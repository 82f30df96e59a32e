list "rancher2_project_role_template_binding" "local" {
  provider = rancher2

  config {
    cluster_id = "local"
  }
}
