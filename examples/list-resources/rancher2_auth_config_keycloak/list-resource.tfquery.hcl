list "rancher2_auth_config_keycloak" "main" {
  provider = rancher2
}
