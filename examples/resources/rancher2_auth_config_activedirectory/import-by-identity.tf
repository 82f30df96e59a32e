import {
  to = rancher2_auth_config_activedirectory.main
  identity = {
    id = "activedirectory"
  }
}
