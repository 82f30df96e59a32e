variable "aws" {
  type      = object({ access_key = string, secret_key = string })
  ephemeral = true
}

variable "database_password" {
  type      = string
  ephemeral = true
}

resource "rancher2_cloud_credential" "aws" {
  name = "aws"

  amazonec2_credential_config {
    access_key_wo         = var.aws.access_key
    access_key_wo_version = 1
    secret_key_wo         = var.aws.secret_key
    secret_key_wo_version = 1
  }
}

resource "rancher2_secret_v2" "database" {
  cluster_id      = "local"
  name            = "database"
  data_wo         = jsonencode({ password = var.database_password })
  data_wo_version = 1
}
