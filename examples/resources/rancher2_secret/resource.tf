resource "rancher2_project" "shop" {
  cluster_id = "local"
  name       = "Shop"
}

# Without namespace_id, Rancher copies the secret into every namespace of the project.
resource "rancher2_secret" "database" {
  project_id = rancher2_project.shop.id
  name       = "database"
  data = {
    username = base64encode("shop")
    password = base64encode("change-me")
  }
}
