resource "rancher2_service_account_token" "ci" {
  username            = rancher2_user.deployer.username
  password_wo         = var.password
  password_wo_version = var.password_version
  description         = "CI"
  ttl                 = 30 * 24 * 3600
  rotate_before       = "168h"
  rotation_triggers   = { user = rancher2_user.deployer.id }

  lifecycle {
    create_before_destroy = true
  }
}

resource "rancher2_secret_v2" "ci" {
  cluster_id      = "local"
  name            = "rancher-token"
  data_wo         = jsonencode({ token = rancher2_service_account_token.ci.token })
  data_wo_version = rancher2_service_account_token.ci.token_version
}

output "ci_token" {
  value     = rancher2_service_account_token.ci.token
  sensitive = true
}
