import {
  to = rancher2_app_v2.podinfo
  identity = {
    cluster_id = "local"
    namespace  = "podinfo"
    name       = "podinfo"
  }
}
