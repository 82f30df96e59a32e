resource "rancher2_app_v2" "many" {
  count         = 10
  cluster_id    = var.cluster
  namespace     = var.prefix
  name          = "web-${count.index}"
  repo_name     = var.prefix
  chart_name    = "rep-web"
  chart_version = "1.0.0"
}
