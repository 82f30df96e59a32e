import {
  to = rancher2_auth_config_adfs.main
  identity = {
    id = "adfs"
  }
}
