import {
  to = rancher2_machine_config_v2.workers
  identity = {
    name = "nc-workers-abcde"
  }
}
