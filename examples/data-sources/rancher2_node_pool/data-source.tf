data "rancher2_node_pool" "workers" {
  cluster_id = "c-abcde"
  name       = "workers"
}
