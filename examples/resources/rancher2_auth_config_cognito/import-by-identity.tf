import {
  to = rancher2_auth_config_cognito.main
  identity = {
    id = "cognito"
  }
}
