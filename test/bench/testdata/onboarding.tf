# Ten teams of seven objects. team in onboarding_test.go makes the same ones.
variable "prefix" {}

locals {
  teams = toset([for i in range(10) : "${var.prefix}-${i}"])
}

resource "rancher2_user" "team" {
  for_each = local.teams
  username = each.key
  name     = each.key
  password = "password-of-${each.key}"
}

resource "rancher2_global_role_binding" "team" {
  for_each       = local.teams
  global_role_id = "user-base"
  user_id        = rancher2_user.team[each.key].id
}

resource "rancher2_custom_user_token" "team" {
  for_each    = local.teams
  username    = rancher2_user.team[each.key].username
  password    = rancher2_user.team[each.key].password
  description = each.key
  ttl         = 3600
  depends_on  = [rancher2_global_role_binding.team]
}

resource "rancher2_project" "team" {
  for_each   = local.teams
  cluster_id = "local"
  name       = each.key
}

resource "rancher2_project_role_template_binding" "team" {
  for_each         = local.teams
  name             = each.key
  project_id       = rancher2_project.team[each.key].id
  role_template_id = "project-member"
  user_id          = rancher2_user.team[each.key].id
}

resource "rancher2_namespace" "team" {
  for_each   = local.teams
  name       = each.key
  project_id = rancher2_project.team[each.key].id
}

resource "rancher2_secret_v2" "team" {
  for_each   = local.teams
  cluster_id = "local"
  namespace  = rancher2_namespace.team[each.key].name
  name       = "token"
  data       = { token = rancher2_custom_user_token.team[each.key].token }
}
