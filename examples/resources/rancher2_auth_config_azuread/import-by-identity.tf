import {
  to = rancher2_auth_config_azuread.main
  identity = {
    id = "azuread"
  }
}
