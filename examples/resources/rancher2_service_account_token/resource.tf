variable "password" {
  type      = string
  sensitive = true
}

resource "rancher2_service_account_token" "ci" {
  username      = "robot"
  password      = var.password
  description   = "CI"
  ttl           = 30 * 24 * 3600
  rotate_before = "168h"

  lifecycle {
    create_before_destroy = true
  }
}
