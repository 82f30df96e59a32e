import {
  to = rancher2_fleet_workspace.edge
  identity = {
    name = "edge"
  }
}
