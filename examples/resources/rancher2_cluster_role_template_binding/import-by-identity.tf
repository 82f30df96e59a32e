import {
  to = rancher2_cluster_role_template_binding.robot
  identity = {
    id = "local:robot"
  }
}
