variable "client_secret" {
  type      = string
  sensitive = true
}

resource "rancher2_auth_config_cognito" "main" {
  issuer        = "https://cognito-idp.eu-west-1.amazonaws.com/eu-west-1_Example"
  client_id     = "0123456789abcdefghijklmnop"
  client_secret = var.client_secret
  rancher_url   = "https://rancher.example.com/verify-auth"
  scopes        = "openid email"

  access_mode           = "restricted"
  allowed_principal_ids = ["cognito_group://operators"]
}
