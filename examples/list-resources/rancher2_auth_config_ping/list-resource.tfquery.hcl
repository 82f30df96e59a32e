list "rancher2_auth_config_ping" "main" {
  provider = rancher2
}
