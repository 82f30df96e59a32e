resource "rancher2_token" "ci" {
  description = "CI"
  ttl         = 7 * 24 * 3600
}
