terraform {
  required_providers {
    rancher2 = { source = "rancher/rancher2" }
  }
}

# RANCHER_URL and RANCHER_CA_CERTS say where Rancher is.

variable "bootstrap_password" {
  description = "The password that Rancher was installed with."
  type        = string
  sensitive   = true
}

provider "rancher2" {
  alias     = "bootstrap"
  bootstrap = true
}

resource "rancher2_bootstrap" "admin" {
  provider         = rancher2.bootstrap
  initial_password = var.bootstrap_password
}

provider "rancher2" {
  api_url   = rancher2_bootstrap.admin.url
  token_key = rancher2_bootstrap.admin.token
}

resource "rancher2_user" "robot" {
  username = "robot"
  password = "only-for-the-demo"
}

resource "rancher2_global_role_binding" "robot" {
  global_role_id = "user-base"
  user_id        = rancher2_user.robot.id
}

resource "rancher2_service_account_token" "robot" {
  for_each = toset(["ci", "backup"])

  username      = rancher2_user.robot.username
  password      = rancher2_user.robot.password
  description   = each.key
  ttl           = 30 * 24 * 3600
  rotate_before = "168h"
}

output "ci_token" {
  value     = rancher2_service_account_token.robot["ci"].token
  sensitive = true
}
