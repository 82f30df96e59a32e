# What an admin keeps for a team: the objects of onboarding.tf, with a config map in place of the token.
terraform {
  required_providers {
    rancher2 = { source = "rancher/rancher2" }
  }
}

variable "name" {}

resource "rancher2_user" "this" {
  username = var.name
  name     = var.name
  password = "password-of-${var.name}"
}

resource "rancher2_global_role_binding" "this" {
  global_role_id = "user-base"
  user_id        = rancher2_user.this.id
}

resource "rancher2_project" "this" {
  cluster_id = "local"
  name       = var.name
}

resource "rancher2_project_role_template_binding" "this" {
  name             = var.name
  project_id       = rancher2_project.this.id
  role_template_id = "project-member"
  user_id          = rancher2_user.this.id
}

resource "rancher2_namespace" "this" {
  name       = var.name
  project_id = rancher2_project.this.id
}

resource "rancher2_secret_v2" "this" {
  cluster_id = "local"
  namespace  = rancher2_namespace.this.name
  name       = "database"
  data       = { password = "correct horse" }
}

resource "rancher2_config_map_v2" "this" {
  cluster_id = "local"
  namespace  = rancher2_namespace.this.name
  name       = "team"
  data       = { name = var.name }
}
