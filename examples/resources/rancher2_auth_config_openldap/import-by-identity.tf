import {
  to = rancher2_auth_config_openldap.main
  identity = {
    id = "openldap"
  }
}
