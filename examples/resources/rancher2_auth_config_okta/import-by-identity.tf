import {
  to = rancher2_auth_config_okta.main
  identity = {
    id = "okta"
  }
}
