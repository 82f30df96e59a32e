list "rancher2_auth_config_azuread" "main" {
  provider = rancher2
}
