import {
  to = rancher2_global_role_binding.robot
  identity = {
    id = "grb-abcde"
  }
}
