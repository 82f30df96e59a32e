# terraform apply -invoke=action.rancher2_rotate_encryption_keys.shop
action "rancher2_rotate_encryption_keys" "shop" {
  config {
    cluster_id = "fleet-default/shop"

    timeouts {
      invoke = "2h"
    }
  }
}
