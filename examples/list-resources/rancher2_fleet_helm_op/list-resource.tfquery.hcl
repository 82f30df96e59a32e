list "rancher2_fleet_helm_op" "all" {
  provider = rancher2

  config {
    workspace = "fleet-default"
  }
}
