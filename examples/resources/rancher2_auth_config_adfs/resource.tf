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

resource "rancher2_auth_config_adfs" "main" {
  rancher_api_host     = "https://rancher.example.com"
  idp_metadata_content = var.idp_metadata
  sp_cert              = var.sp_cert
  sp_key               = var.sp_key

  display_name_field = "http://schemas.xmlsoap.org/ws/2005/05/identity/claims/name"
  user_name_field    = "http://schemas.xmlsoap.org/ws/2005/05/identity/claims/givenname"
  uid_field          = "http://schemas.xmlsoap.org/ws/2005/05/identity/claims/upn"
  groups_field       = "http://schemas.xmlsoap.org/claims/Group"

  access_mode           = "restricted"
  allowed_principal_ids = ["adfs_group://operators"]
}
