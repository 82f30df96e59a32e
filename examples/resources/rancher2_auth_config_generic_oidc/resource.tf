variable "client_secret" {
  type      = string
  sensitive = true
}

resource "rancher2_auth_config_generic_oidc" "main" {
  issuer        = "https://id.example.com"
  client_id     = "rancher"
  client_secret = var.client_secret
  rancher_url   = "https://rancher.example.com/verify-auth"
  scopes        = "openid profile email groups"
  groups_field  = "groups"

  access_mode           = "restricted"
  allowed_principal_ids = ["genericoidc_group://operators"]
}
