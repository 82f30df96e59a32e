resource "rancher2_feature" "harvester" {
  name  = "harvester"
  value = false
}
