resource "rancher2_config_map_v2" "settings" {
  cluster_id = "local"
  namespace  = "default"
  name       = "settings"
  data = {
    log_level  = "info"
    "app.yaml" = yamlencode({ port = 8080 })
  }
}
