variable "password" {
  type      = string
  sensitive = true
}

resource "rancher2_custom_user_token" "ci" {
  username    = "robot"
  password    = var.password
  description = "CI"
}
