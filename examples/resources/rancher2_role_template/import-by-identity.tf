import {
  to = rancher2_role_template.deployer
  identity = {
    id = "rt-abcde"
  }
}
