list "rancher2_fleet_cluster_group" "all" {
  provider = rancher2

  config {
    workspace = "fleet-default"
  }
}
