data "rancher2_project" "system" {
  cluster_id = "local"
  name       = "System"
}
