import {
  to = rancher2_project.shop
  identity = {
    id = "local:p-abcde"
  }
}
