list "rancher2_auth_config_github" "main" {
  provider = rancher2
}
