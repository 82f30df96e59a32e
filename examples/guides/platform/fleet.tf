resource "rancher2_secret_v2" "git" {
  cluster_id      = "local"
  namespace       = "fleet-default"
  name            = "git"
  type            = "kubernetes.io/basic-auth"
  data_wo         = jsonencode({ username = "fleet", password = var.secrets.git_token })
  data_wo_version = 1
}

resource "rancher2_fleet_git_repo" "team" {
  for_each           = local.teams
  name               = each.key
  repo               = "https://git.example.com/platform/apps.git"
  branch             = "main"
  paths              = [each.key]
  client_secret_name = rancher2_secret_v2.git.name
  target_namespace   = rancher2_namespace.team[each.key].name
  wait_for_ready     = true

  target {
    cluster_name = rancher2_cluster_v2.production.name
  }
}
