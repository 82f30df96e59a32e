# Its output is unknown in a plan that creates the user or changes the password.
resource "terraform_data" "deployer" {
  input            = rancher2_user.deployer.id
  triggers_replace = var.password_version
}

ephemeral "rancher2_service_account_token" "deployer" {
  username = rancher2_user.deployer.username
  password = var.password
  user_id  = terraform_data.deployer.output
}

provider "rancher2" {
  alias     = "deployer"
  token_key = ephemeral.rancher2_service_account_token.deployer.token
}

resource "rancher2_namespace" "checkout" {
  provider = rancher2.deployer
  name     = "checkout"
  # Through the binding, so that the user's rights come first and go last.
  project_id = rancher2_project_role_template_binding.deployer.project_id
}
