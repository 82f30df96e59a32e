list "rancher2_fleet_workspace" "all" {
  provider = rancher2
}
