data "rancher2_cluster_role_template_binding" "operators" {
  cluster_id = "local"
  name       = "operators"
}
