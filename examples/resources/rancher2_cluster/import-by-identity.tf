import {
  to = rancher2_cluster.imported
  identity = {
    id = "c-abcde"
  }
}
