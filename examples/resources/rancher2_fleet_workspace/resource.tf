resource "rancher2_fleet_workspace" "edge" {
  name   = "edge"
  labels = { team = "retail" }
}
