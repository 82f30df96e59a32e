list "rancher2_role_template" "custom" {
  provider = rancher2
}
