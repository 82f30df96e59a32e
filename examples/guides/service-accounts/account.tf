variable "password" {
  type      = string
  sensitive = true
  ephemeral = true
}

# Raise it with each new password.
variable "password_version" {
  type    = number
  default = 1
}

resource "rancher2_user" "deployer" {
  username            = "deployer"
  password_wo         = var.password
  password_wo_version = var.password_version
}

resource "rancher2_project" "shop" {
  cluster_id = "local"
  name       = "Shop"
}

resource "rancher2_project_role_template_binding" "deployer" {
  name             = "deployer"
  project_id       = rancher2_project.shop.id
  role_template_id = "project-member"
  user_id          = rancher2_user.deployer.id
}
