data "rancher2_principal" "operators" {
  name        = "operators"
  type        = "group"
  exact_match = true
}

resource "rancher2_global_role_binding" "operators" {
  global_role_id     = "user"
  group_principal_id = data.rancher2_principal.operators.id
}
