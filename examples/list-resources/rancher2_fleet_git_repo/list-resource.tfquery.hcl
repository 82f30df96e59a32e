list "rancher2_fleet_git_repo" "all" {
  provider = rancher2

  config {
    workspace = "fleet-default"
  }
}
