resource "rancher2_cluster_members" "edge" {
  cluster_id = rancher2_cluster_v2.edge.cluster_v1_id

  role {
    role_template_id    = "cluster-owner"
    group_principal_ids = ["github_team://1234"]
  }

  role {
    role_template_id = "cluster-member"
    user_ids         = [rancher2_user.robot.id]
  }
}
