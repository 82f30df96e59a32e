variable "client_secret" {
  type      = string
  sensitive = true
}

resource "rancher2_auth_config_keycloak_oidc" "main" {
  issuer        = "https://keycloak.example.com/realms/main"
  client_id     = "rancher"
  client_secret = var.client_secret
  rancher_url   = "https://rancher.example.com/verify-auth"
  scopes        = "openid profile email"
  auth_endpoint = "https://keycloak.example.com/realms/main/protocol/openid-connect/auth"

  access_mode           = "restricted"
  allowed_principal_ids = ["keycloakoidc_group://operators"]
}
