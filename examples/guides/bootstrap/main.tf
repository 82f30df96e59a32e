terraform {
  required_providers {
    rancher2 = { source = "rancher/rancher2" }
  }
}

variable "installed_password" {
  type      = string
  sensitive = true
}

variable "admin_password" {
  type      = string
  sensitive = true
}

provider "rancher2" {
  alias     = "bootstrap"
  bootstrap = true
}

resource "rancher2_bootstrap" "admin" {
  provider         = rancher2.bootstrap
  initial_password = var.installed_password
  password         = var.admin_password
}

provider "rancher2" {
  api_url   = rancher2_bootstrap.admin.url
  token_key = rancher2_bootstrap.admin.token
}

resource "rancher2_setting" "password_length" {
  name  = "password-min-length"
  value = "14"
}
