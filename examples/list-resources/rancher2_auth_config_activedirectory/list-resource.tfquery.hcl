list "rancher2_auth_config_activedirectory" "main" {
  provider = rancher2
}
