list "rancher2_registry" "shop" {
  provider = rancher2

  config {
    project_id = "local:p-abcde"
  }
}
