data "rancher2_global_role" "user_base" {
  name = "User Base"
}
