import {
  to = rancher2_cloud_credential.aws
  identity = {
    id = "cattle-global-data:cc-abcde"
  }
}
