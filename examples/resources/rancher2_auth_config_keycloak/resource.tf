variable "idp_metadata" {
  description = "The identity provider's metadata, as XML"
  type        = string
}

variable "sp_cert" {
  type = string
}

variable "sp_key" {
  type      = string
  sensitive = true
}

resource "rancher2_auth_config_keycloak" "main" {
  rancher_api_host     = "https://rancher.example.com"
  idp_metadata_content = var.idp_metadata
  sp_cert              = var.sp_cert
  sp_key               = var.sp_key

  display_name_field = "givenName"
  user_name_field    = "email"
  uid_field          = "email"
  groups_field       = "member"

  access_mode           = "restricted"
  allowed_principal_ids = ["keycloak_group://operators"]
}
