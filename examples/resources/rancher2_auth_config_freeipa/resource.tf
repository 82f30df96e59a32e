variable "service_account_password" {
  type      = string
  sensitive = true
}

variable "test_password" {
  type      = string
  sensitive = true
}

resource "rancher2_auth_config_freeipa" "main" {
  servers           = ["ipa.example.com"]
  port              = 636
  tls               = true
  user_search_base  = "cn=users,cn=accounts,dc=example,dc=com"
  group_search_base = "cn=groups,cn=accounts,dc=example,dc=com"

  service_account_distinguished_name = "uid=rancher,cn=sysaccounts,cn=etc,dc=example,dc=com"
  service_account_password           = var.service_account_password

  test_username = "alice"
  test_password = var.test_password

  access_mode           = "restricted"
  allowed_principal_ids = ["freeipa_group://cn=operators,cn=groups,cn=accounts,dc=example,dc=com"]
}
