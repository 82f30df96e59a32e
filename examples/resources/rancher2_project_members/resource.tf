resource "rancher2_project" "shop" {
  cluster_id = "local"
  name       = "Shop"
}

data "rancher2_user" "robot" {
  username = "robot"
}

resource "rancher2_project_members" "shop" {
  project_id = rancher2_project.shop.id

  role {
    role_template_id   = "project-owner"
    user_principal_ids = ["github_user://5678"]
  }

  role {
    role_template_id    = "read-only"
    user_ids            = [data.rancher2_user.robot.id]
    group_principal_ids = ["github_team://1234"]
  }
}
