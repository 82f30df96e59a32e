resource "rancher2_cloud_credential" "many" {
  count = 100
  name  = "${var.prefix}-${count.index}"
  digitalocean_credential_config {
    access_token = "token-${count.index}"
  }
}
