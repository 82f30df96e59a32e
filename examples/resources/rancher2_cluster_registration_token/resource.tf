resource "rancher2_cluster_v2" "edge" {
  name               = "edge"
  kubernetes_version = "v1.34.1+k3s1"
}

# A token for boot images, which is of no use a day after it has leaked.
resource "rancher2_cluster_registration_token" "boot" {
  cluster_id           = rancher2_cluster_v2.edge.cluster_v1_id
  name                 = "node-boot"
  ttl_minutes          = 24 * 60
  grace_period_minutes = 30
}

# The cluster's own command for a node, with this token in it.
output "node_command" {
  sensitive = true
  value = replace(
    rancher2_cluster_v2.edge.cluster_registration_token[0].node_command,
    rancher2_cluster_v2.edge.cluster_registration_token[0].token,
    rancher2_cluster_registration_token.boot.token,
  )
}
