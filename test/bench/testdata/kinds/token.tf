resource "rancher2_token" "many" {
  count       = 100
  description = "${var.prefix}-${count.index}"
  ttl         = 3600
}
