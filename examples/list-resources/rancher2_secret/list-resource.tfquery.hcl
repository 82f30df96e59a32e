list "rancher2_secret" "shop" {
  provider = rancher2

  config {
    project_id = "local:p-abcde"
  }
}
