import {
  to = rancher2_cluster_v2.edge
  identity = {
    name = "edge"
  }
}
