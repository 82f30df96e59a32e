list "rancher2_global_role" "all" {
  provider = rancher2

  config {
    include_builtin = true
  }
}
