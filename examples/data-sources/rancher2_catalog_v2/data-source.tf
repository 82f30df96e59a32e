data "rancher2_catalog_v2" "rancher" {
  cluster_id = "local"
  name       = "rancher-charts"
}
