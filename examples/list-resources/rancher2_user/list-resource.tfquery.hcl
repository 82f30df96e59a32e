list "rancher2_user" "all" {
  provider = rancher2
}
