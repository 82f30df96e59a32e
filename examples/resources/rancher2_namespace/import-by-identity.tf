import {
  to = rancher2_namespace.checkout
  identity = {
    cluster_id = "local"
    name       = "checkout"
  }
}
