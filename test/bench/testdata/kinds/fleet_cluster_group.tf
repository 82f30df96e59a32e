resource "rancher2_fleet_cluster_group" "many" {
  count = 100
  name  = "${var.prefix}-${count.index}"
}
