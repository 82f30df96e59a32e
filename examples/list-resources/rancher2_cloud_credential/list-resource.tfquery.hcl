list "rancher2_cloud_credential" "all" {
  provider = rancher2
}
