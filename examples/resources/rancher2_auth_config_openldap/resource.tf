variable "service_account_password" {
  type      = string
  sensitive = true
}

variable "test_password" {
  type      = string
  sensitive = true
}

resource "rancher2_auth_config_openldap" "main" {
  servers           = ["ldap.example.com"]
  port              = 636
  tls               = true
  user_search_base  = "ou=people,dc=example,dc=com"
  group_search_base = "ou=groups,dc=example,dc=com"

  service_account_distinguished_name = "cn=rancher,ou=services,dc=example,dc=com"
  service_account_password           = var.service_account_password

  test_username = "alice"
  test_password = var.test_password

  access_mode           = "restricted"
  allowed_principal_ids = ["openldap_group://cn=operators,ou=groups,dc=example,dc=com"]
}
