import {
  to = rancher2_manifest_set.shop
  identity = {
    cluster_id = "local"
    name       = "set-abcdefghijkl"
  }
}
