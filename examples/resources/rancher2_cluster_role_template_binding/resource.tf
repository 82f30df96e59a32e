resource "rancher2_cluster_role_template_binding" "operators" {
  name               = "operators"
  cluster_id         = "local"
  role_template_id   = "cluster-member"
  group_principal_id = "okta_group://operators"
}
