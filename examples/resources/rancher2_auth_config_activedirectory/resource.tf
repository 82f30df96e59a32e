variable "service_account_password" {
  type      = string
  sensitive = true
}

variable "test_password" {
  type      = string
  sensitive = true
}

resource "rancher2_auth_config_activedirectory" "main" {
  servers              = ["dc1.example.com", "dc2.example.com"]
  port                 = 636
  tls                  = true
  default_login_domain = "EXAMPLE"
  user_search_base     = "OU=People,DC=example,DC=com"
  group_search_base    = "OU=Groups,DC=example,DC=com"

  service_account_username = "rancher"
  service_account_password = var.service_account_password

  test_username = "alice"
  test_password = var.test_password

  access_mode           = "restricted"
  allowed_principal_ids = ["activedirectory_group://CN=Operators,OU=Groups,DC=example,DC=com"]
}
