resource "rancher2_machine_config_v2" "many" {
  count         = 100
  generate_name = "${var.prefix}-${count.index}"
  digitalocean_config {
    region = "ams3"
  }
}
