data "rancher2_cluster" "local" {
  name                 = "local"
  generate_kube_config = false
}
