# terraform apply -invoke=action.rancher2_refresh_catalog.rancher_charts
action "rancher2_refresh_catalog" "rancher_charts" {
  config {
    cluster_id = "local"
    name       = "rancher-charts"
  }
}
