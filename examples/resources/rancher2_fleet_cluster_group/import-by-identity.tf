import {
  to = rancher2_fleet_cluster_group.production
  identity = {
    workspace = "fleet-default"
    name      = "production"
  }
}
