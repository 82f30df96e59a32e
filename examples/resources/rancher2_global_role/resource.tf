resource "rancher2_global_role" "auditor" {
  name        = "Auditor"
  description = "Reads users and their roles, and sees the nodes of every cluster"

  inherited_cluster_roles = ["nodes-view"]

  rules {
    api_groups = ["management.cattle.io"]
    resources  = ["users", "globalroles", "globalrolebindings"]
    verbs      = ["get", "list", "watch"]
  }
}
