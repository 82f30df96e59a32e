variable "password" {
  type      = string
  sensitive = true
}

resource "rancher2_user" "robot" {
  username = "robot"
  password = var.password
  name     = "Deploy robot"
}
