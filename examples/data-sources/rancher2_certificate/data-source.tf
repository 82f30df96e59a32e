data "rancher2_project" "shop" {
  cluster_id = "local"
  name       = "Shop"
}

data "rancher2_certificate" "storefront" {
  project_id = data.rancher2_project.shop.id
  name       = "storefront"
}
