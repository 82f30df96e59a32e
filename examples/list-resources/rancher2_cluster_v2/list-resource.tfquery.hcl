list "rancher2_cluster_v2" "all" {
  provider = rancher2
}
