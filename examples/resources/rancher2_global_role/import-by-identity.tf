import {
  to = rancher2_global_role.auditor
  identity = {
    id = "gr-abcde"
  }
}
