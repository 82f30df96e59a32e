list "rancher2_global_role_binding" "all" {
  provider = rancher2
}
