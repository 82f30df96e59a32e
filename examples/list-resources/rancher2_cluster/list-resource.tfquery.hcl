list "rancher2_cluster" "all" {
  provider = rancher2
}
