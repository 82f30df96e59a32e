variable "application_secret" {
  type      = string
  sensitive = true
}

resource "rancher2_auth_config_azuread" "main" {
  tenant_id          = "00000000-0000-0000-0000-000000000001"
  application_id     = "00000000-0000-0000-0000-000000000002"
  application_secret = var.application_secret

  auth_endpoint  = "https://login.microsoftonline.com/00000000-0000-0000-0000-000000000001/oauth2/v2.0/authorize"
  token_endpoint = "https://login.microsoftonline.com/00000000-0000-0000-0000-000000000001/oauth2/v2.0/token"
  graph_endpoint = "https://graph.microsoft.com"
  rancher_url    = "https://rancher.example.com/verify-auth-azure"

  access_mode           = "restricted"
  allowed_principal_ids = ["azuread_group://00000000-0000-0000-0000-000000000003"]
}
