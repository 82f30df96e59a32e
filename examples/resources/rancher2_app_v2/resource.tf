resource "rancher2_catalog_v2" "podinfo" {
  cluster_id = "local"
  name       = "podinfo"
  url        = "https://stefanprodan.github.io/podinfo"
}

resource "rancher2_app_v2" "podinfo" {
  cluster_id    = "local"
  namespace     = "podinfo"
  name          = "podinfo"
  repo_name     = rancher2_catalog_v2.podinfo.name
  chart_name    = "podinfo"
  chart_version = "6.9.0"
  values        = yamlencode({ replicaCount = 2 })
}
