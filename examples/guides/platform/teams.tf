locals {
  teams = {
    shop     = { cpu = 4, memory = "8Gi" }
    payments = { cpu = 2, memory = "4Gi" }
  }
}

resource "rancher2_user" "team" {
  for_each            = local.teams
  username            = each.key
  password_wo         = var.secrets.team_passwords[each.key]
  password_wo_version = 1
}

resource "rancher2_global_role_binding" "team" {
  for_each       = local.teams
  global_role_id = "user-base"
  user_id        = rancher2_user.team[each.key].id
}

resource "rancher2_project" "team" {
  for_each   = local.teams
  cluster_id = rancher2_cluster_v2.production.cluster_v1_id
  name       = each.key

  resource_quota {
    project_limit {
      limits_cpu    = each.value.cpu
      limits_memory = each.value.memory
    }
    namespace_default_limit {
      limits_cpu    = "1"
      limits_memory = "2Gi"
    }
  }
}

resource "rancher2_project_role_template_binding" "team" {
  for_each         = local.teams
  name             = "team"
  project_id       = rancher2_project.team[each.key].id
  role_template_id = "project-member"
  user_id          = rancher2_user.team[each.key].id
}

resource "rancher2_namespace" "team" {
  for_each   = local.teams
  project_id = rancher2_project.team[each.key].id
  name       = each.key
}

# A team's pods take traffic only from each other.
resource "rancher2_manifest" "isolation" {
  for_each   = local.teams
  cluster_id = rancher2_cluster_v2.production.cluster_v1_id
  manifest   = <<-YAML
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: same-namespace
      namespace: ${rancher2_namespace.team[each.key].name}
    spec:
      podSelector: {}
      ingress:
        - from:
            - podSelector: {}
  YAML
}
