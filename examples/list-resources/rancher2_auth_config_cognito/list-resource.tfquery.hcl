list "rancher2_auth_config_cognito" "main" {
  provider = rancher2
}
