resource "rancher2_project_role_template_binding" "many" {
  count              = 100
  name               = "team-${count.index}"
  project_id         = var.project
  role_template_id   = "read-only"
  group_principal_id = "github_team://${count.index}"
}
