terraform {
  required_providers {
    rancher2 = { source = "rancher/rancher2" }
  }
}

variable "secrets" {
  type = object({
    installed_password = string
    admin_password     = string
    digitalocean_token = string
    git_token          = string
    team_passwords     = map(string)
  })
  sensitive = true
  ephemeral = true
}

provider "rancher2" {
  alias     = "bootstrap"
  bootstrap = true
}

resource "rancher2_bootstrap" "admin" {
  provider                    = rancher2.bootstrap
  initial_password_wo         = var.secrets.installed_password
  initial_password_wo_version = 1
  password_wo                 = var.secrets.admin_password
  password_wo_version         = 1
}

provider "rancher2" {
  api_url   = rancher2_bootstrap.admin.url
  token_key = rancher2_bootstrap.admin.token
}
