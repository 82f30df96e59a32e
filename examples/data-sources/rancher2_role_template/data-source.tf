data "rancher2_role_template" "view_nodes" {
  name    = "View Nodes"
  context = "cluster"
}
