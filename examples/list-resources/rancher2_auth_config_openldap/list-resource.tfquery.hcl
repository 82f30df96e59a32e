list "rancher2_auth_config_openldap" "main" {
  provider = rancher2
}
