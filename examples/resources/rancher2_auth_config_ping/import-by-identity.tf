import {
  to = rancher2_auth_config_ping.main
  identity = {
    id = "ping"
  }
}
