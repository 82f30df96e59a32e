list "rancher2_cluster_members" "all" {
  provider = rancher2
}
