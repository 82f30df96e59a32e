import {
  to = rancher2_fleet_helm_op.web
  identity = {
    workspace = "fleet-default"
    name      = "web"
  }
}
