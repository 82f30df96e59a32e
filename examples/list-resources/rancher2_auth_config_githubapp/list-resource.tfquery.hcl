list "rancher2_auth_config_githubapp" "main" {
  provider = rancher2
}
