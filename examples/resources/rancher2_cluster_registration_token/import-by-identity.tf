import {
  to = rancher2_cluster_registration_token.boot
  identity = {
    cluster_id = "local"
    name       = "node-boot"
  }
}
