data "rancher2_global_role_binding" "robot" {
  name = "grb-abcde"
}
