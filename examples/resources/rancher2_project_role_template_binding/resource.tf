data "rancher2_project" "default" {
  cluster_id = "local"
  name       = "Default"
}

resource "rancher2_project_role_template_binding" "developers" {
  name               = "developers"
  project_id         = data.rancher2_project.default.id
  role_template_id   = "project-member"
  group_principal_id = "okta_group://developers"
}
