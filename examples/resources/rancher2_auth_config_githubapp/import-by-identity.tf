import {
  to = rancher2_auth_config_githubapp.main
  identity = {
    id = "githubapp"
  }
}
