list "rancher2_auth_config_generic_oidc" "main" {
  provider = rancher2
}
