data "rancher2_node_driver" "amazon" {
  name = "amazonec2"
}
