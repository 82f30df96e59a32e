variable "password" {
  type      = string
  sensitive = true
  ephemeral = true
}

ephemeral "rancher2_service_account_token" "robot" {
  username = "robot"
  password = var.password
}

provider "rancher2" {
  alias     = "robot"
  token_key = ephemeral.rancher2_service_account_token.robot.token
}

data "rancher2_current_user" "robot" {
  provider = rancher2.robot
}
