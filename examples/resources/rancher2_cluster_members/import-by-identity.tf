import {
  to = rancher2_cluster_members.lab
  identity = {
    cluster_id = "c-abcde"
  }
}
