resource "rancher2_fleet_git_repo" "apps" {
  name      = "apps"
  workspace = "fleet-local"
  repo      = "https://git.example.com/platform/apps.git"
  branch    = "main"
}

# terraform apply -invoke=action.rancher2_force_fleet_sync.apps
action "rancher2_force_fleet_sync" "apps" {
  config {
    git_repo_id    = rancher2_fleet_git_repo.apps.id
    wait_for_ready = true
  }
}
