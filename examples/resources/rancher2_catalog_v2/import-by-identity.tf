import {
  to = rancher2_catalog_v2.podinfo
  identity = {
    cluster_id = "local"
    name       = "podinfo"
  }
}
