import {
  to = rancher2_secret_v2.database
  identity = {
    cluster_id = "local"
    namespace  = "default"
    name       = "database"
  }
}
