resource "rancher2_fleet_helm_op" "web" {
  name              = "web"
  repo              = "https://stefanprodan.github.io/podinfo"
  chart             = "podinfo"
  version           = "6.x"
  polling_interval  = "1h"
  default_namespace = "podinfo"
  values            = yamlencode({ replicaCount = 2 })

  target {
    cluster_selector {
      match_labels = { env = "production" }
    }
  }
}
