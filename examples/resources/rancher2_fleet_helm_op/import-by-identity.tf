import {
  to = rancher2_fleet_helm_op.podinfo
  identity = {
    workspace = "fleet-default"
    name      = "podinfo"
  }
}
