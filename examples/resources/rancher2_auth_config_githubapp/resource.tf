variable "client_secret" {
  type      = string
  sensitive = true
}

variable "private_key" {
  type      = string
  sensitive = true
}

resource "rancher2_auth_config_githubapp" "main" {
  app_id        = "123456"
  client_id     = "Iv1.0123456789abcdef"
  client_secret = var.client_secret
  private_key   = var.private_key

  access_mode           = "restricted"
  allowed_principal_ids = ["githubapp_org://1234567"]
}
