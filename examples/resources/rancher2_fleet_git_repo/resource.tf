resource "rancher2_fleet_git_repo" "platform" {
  name             = "platform"
  repo             = "https://git.example.com/platform/clusters.git"
  branch           = "main"
  paths            = ["ingress", "monitoring"]
  polling_interval = "60s"
  correct_drift    = true

  # Every cluster of the workspace.
  target {
    cluster_selector {}
  }
}
