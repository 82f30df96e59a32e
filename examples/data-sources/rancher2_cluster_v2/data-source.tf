data "rancher2_cluster_v2" "edge" {
  name                 = "edge"
  generate_kube_config = false
}
