import {
  to = rancher2_project_role_template_binding.robot
  identity = {
    id = "local-p-abcde:robot"
  }
}
