list "rancher2_certificate" "shop" {
  provider = rancher2

  config {
    project_id = "local:p-abcde"
  }
}
