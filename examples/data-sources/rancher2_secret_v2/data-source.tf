data "rancher2_secret_v2" "database" {
  cluster_id = "local"
  namespace  = "default"
  name       = "database"
}

output "exists" {
  value = data.rancher2_secret_v2.database.id != null
}
