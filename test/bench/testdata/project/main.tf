# What an owner keeps in a project: 300 objects.
terraform {
  required_providers {
    rancher2 = { source = "rancher/rancher2" }
  }
}

variable "name" {}

resource "rancher2_project" "this" {
  cluster_id = "local"
  name       = var.name
}

resource "rancher2_project_role_template_binding" "this" {
  count              = 57
  name               = "${var.name}-${count.index}"
  project_id         = rancher2_project.this.id
  role_template_id   = "read-only"
  group_principal_id = "openldap_group://cn=group-${count.index}"
}

resource "rancher2_namespace" "this" {
  count      = 2
  name       = "${var.name}-${count.index}"
  project_id = rancher2_project.this.id
}

resource "rancher2_secret_v2" "this" {
  count      = 120
  cluster_id = "local"
  namespace  = rancher2_namespace.this[count.index % 2].name
  name       = "service-${count.index}"
  data       = { password = sha256(count.index) }
}

resource "rancher2_config_map_v2" "this" {
  count      = 120
  cluster_id = "local"
  namespace  = rancher2_namespace.this[count.index % 2].name
  name       = "service-${count.index}"
  data       = { project = var.name }
}
