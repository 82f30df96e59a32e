variable "client_secret" {
  type      = string
  sensitive = true
}

resource "rancher2_auth_config_github" "main" {
  client_id     = "0123456789abcdef0123"
  client_secret = var.client_secret

  access_mode           = "restricted"
  allowed_principal_ids = ["github_org://1234567"]
}
