import {
  to = rancher2_user.robot
  identity = {
    id = "u-abcde"
  }
}
