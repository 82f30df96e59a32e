import {
  to = rancher2_auth_config_keycloak_oidc.main
  identity = {
    id = "keycloakoidc"
  }
}
