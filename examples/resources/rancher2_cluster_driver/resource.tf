resource "rancher2_cluster_driver" "example" {
  name              = "example"
  active            = true
  builtin           = false
  url               = "https://drivers.example.com/kontainer-engine-driver-example-linux"
  whitelist_domains = ["api.example.com"]
}
