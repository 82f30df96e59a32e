data "rancher2_config_map_v2" "settings" {
  cluster_id = "local"
  namespace  = "default"
  name       = "settings"
}

output "exists" {
  value = data.rancher2_config_map_v2.settings.id != null
}
