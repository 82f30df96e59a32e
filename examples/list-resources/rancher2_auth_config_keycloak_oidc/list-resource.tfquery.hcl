list "rancher2_auth_config_keycloak_oidc" "main" {
  provider = rancher2
}
