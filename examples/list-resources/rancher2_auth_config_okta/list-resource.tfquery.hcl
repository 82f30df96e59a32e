list "rancher2_auth_config_okta" "main" {
  provider = rancher2
}
