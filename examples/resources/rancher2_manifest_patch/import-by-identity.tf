import {
  to = rancher2_manifest_patch.pull_secret
  identity = {
    cluster_id = "local"
    kind       = "ServiceAccount"
    namespace  = "default"
    name       = "default"
  }
}
