import {
  to = rancher2_manifest.same_namespace
  identity = {
    cluster_id = "local"
    kind       = "NetworkPolicy.networking.k8s.io"
    namespace  = "default"
    name       = "same-namespace"
  }
}
