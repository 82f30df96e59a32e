import {
  to = rancher2_project_members.shop
  identity = {
    project_id = "local:p-abcde"
  }
}
