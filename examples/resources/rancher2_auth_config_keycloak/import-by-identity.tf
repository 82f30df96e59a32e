import {
  to = rancher2_auth_config_keycloak.main
  identity = {
    id = "keycloak"
  }
}
