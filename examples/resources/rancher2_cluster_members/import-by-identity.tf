import {
  to = rancher2_cluster_members.edge
  identity = {
    cluster_id = "c-abcde"
  }
}
