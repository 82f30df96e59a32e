resource "rancher2_global_role_binding" "robot" {
  global_role_id = "user-base"
  user_id        = "u-abcde"
}
