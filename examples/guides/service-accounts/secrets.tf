variable "database_password" {
  type      = string
  sensitive = true
  ephemeral = true
}

resource "rancher2_secret_v2" "database" {
  cluster_id      = "local"
  namespace       = rancher2_namespace.checkout.name
  name            = "database"
  data_wo         = jsonencode({ password = var.database_password })
  data_wo_version = 1
}

resource "rancher2_catalog_v2" "shop" {
  cluster_id = "local"
  name       = "shop"
  url        = "https://charts.example.com"
}

resource "rancher2_app_v2" "checkout" {
  cluster_id        = "local"
  namespace         = rancher2_namespace.checkout.name
  name              = "checkout"
  repo_name         = rancher2_catalog_v2.shop.name
  chart_name        = "podinfo"
  values            = yamlencode({ database = { user = "checkout" } })
  values_wo         = yamlencode({ database = { password = var.database_password } })
  values_wo_version = 1
}
