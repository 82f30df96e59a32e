data "rancher2_project" "default" {
  cluster_id = "local"
  name       = "Default"
}

data "rancher2_project_role_template_binding" "developers" {
  project_id = data.rancher2_project.default.id
  name       = "developers"
}
