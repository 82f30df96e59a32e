list "rancher2_machine_config_v2" "all" {
  provider = rancher2
}
