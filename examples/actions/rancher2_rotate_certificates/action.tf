# terraform apply -invoke=action.rancher2_rotate_certificates.shop
action "rancher2_rotate_certificates" "shop" {
  config {
    cluster_id = "fleet-default/shop"
    services   = ["api-server", "kubelet"]
  }
}
