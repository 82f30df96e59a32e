data "rancher2_project" "shop" {
  cluster_id = "local"
  name       = "Shop"
}

data "rancher2_registry" "images" {
  project_id = data.rancher2_project.shop.id
  name       = "images"
}
