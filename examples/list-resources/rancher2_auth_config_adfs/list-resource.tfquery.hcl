list "rancher2_auth_config_adfs" "main" {
  provider = rancher2
}
