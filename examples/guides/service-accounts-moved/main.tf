variable "password" {
  type      = string
  sensitive = true
  ephemeral = true
}

moved {
  from = rancher2_custom_user_token.ci
  to   = rancher2_service_account_token.ci
}

resource "rancher2_service_account_token" "ci" {
  username    = "deployer"
  password_wo = var.password
  description = "CI"
  ttl         = 30 * 24 * 3600
}
