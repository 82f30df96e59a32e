import {
  to = rancher2_auth_config_github.main
  identity = {
    id = "github"
  }
}
