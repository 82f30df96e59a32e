import {
  to = rancher2_auth_config_freeipa.main
  identity = {
    id = "freeipa"
  }
}
