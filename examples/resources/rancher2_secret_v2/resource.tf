resource "rancher2_secret_v2" "database" {
  cluster_id = "local"
  namespace  = "default"
  name       = "database"
  type       = "kubernetes.io/basic-auth"
  data = {
    username = "shop"
    password = "change-me"
  }
}
