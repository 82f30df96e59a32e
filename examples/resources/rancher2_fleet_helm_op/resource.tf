resource "rancher2_fleet_helm_op" "web" {
  name              = "web"
  repo              = "https://stefanprodan.github.io/podinfo"
  chart             = "podinfo"
  version           = "6.9.0"
  default_namespace = "podinfo"
  values            = yamlencode({ replicaCount = 2 })

  # A cluster gets the values of the first target that chooses it.
  target {
    cluster_selector {
      match_labels = { env = "production" }
    }
    values = yamlencode({ replicaCount = 5 })
  }

  target {
    cluster_selector {
      match_labels = { env = "staging" }
    }
  }

  # One cluster at a time, so that a bad version stops at the first.
  rollout_strategy {
    max_unavailable = "1"
  }

  # In each cluster, only once the bundle "ingress" is ready there.
  dependency {
    name = "ingress"
  }
}
