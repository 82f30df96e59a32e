resource "rancher2_project" "shop" {
  cluster_id = "local"
  name       = "Shop"
}

resource "rancher2_registry" "images" {
  project_id = rancher2_project.shop.id
  name       = "images"

  registries {
    address  = "registry.example.com"
    username = "shop"
    password = "change-me"
  }
}
