import {
  to = rancher2_fleet_git_repo.platform
  identity = {
    workspace = "fleet-default"
    name      = "platform"
  }
}
