list "rancher2_auth_config_freeipa" "main" {
  provider = rancher2
}
