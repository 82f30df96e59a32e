variable "aws_secret_key" {
  type      = string
  sensitive = true
}

variable "hetzner_token" {
  type      = string
  sensitive = true
}

resource "rancher2_cloud_credential" "aws" {
  name = "aws"
  amazonec2_credential_config {
    access_key     = "AKIAIOSFODNN7EXAMPLE"
    secret_key     = var.aws_secret_key
    default_region = "eu-west-1"
  }
}

# Any other node driver.
resource "rancher2_cloud_credential" "hetzner" {
  name = "hetzner"
  custom_credential_config {
    driver        = "hetzner"
    secret_fields = { apiToken = var.hetzner_token }
  }
}
