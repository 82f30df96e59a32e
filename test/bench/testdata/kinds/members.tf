resource "rancher2_project_members" "all" {
  project_id = var.project
  role {
    role_template_id    = "read-only"
    group_principal_ids = [for i in range(100) : "github_team://${i}"]
  }
}
