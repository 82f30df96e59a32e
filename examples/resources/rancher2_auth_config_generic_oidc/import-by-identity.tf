import {
  to = rancher2_auth_config_generic_oidc.main
  identity = {
    id = "genericoidc"
  }
}
