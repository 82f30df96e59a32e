resource "rancher2_role_template" "deployer" {
  name    = "Deployer"
  context = "project"

  role_template_ids = ["read-only"]

  rules {
    api_groups = ["apps"]
    resources  = ["deployments"]
    verbs      = ["create", "update", "patch"]
  }

  rules {
    api_groups = [""]
    resources  = ["pods"]
    verbs      = ["delete"]
  }
}
