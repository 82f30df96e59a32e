resource "rancher2_cluster" "lab" {
  name = "lab"
}

resource "rancher2_cluster_members" "lab" {
  cluster_id = rancher2_cluster.lab.id

  role {
    role_template_id    = "cluster-owner"
    group_principal_ids = ["github_team://1234"]
  }

  role {
    role_template_id   = "cluster-member"
    user_principal_ids = ["github_user://5678"]
  }
}
