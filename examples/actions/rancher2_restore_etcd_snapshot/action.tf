variable "snapshot" {
  description = "A name from the data source rancher2_etcd_snapshots."
  type        = string
  default     = null
}

# terraform apply -var snapshot=NAME -invoke=action.rancher2_restore_etcd_snapshot.shop
action "rancher2_restore_etcd_snapshot" "shop" {
  config {
    cluster_id = "fleet-default/shop"
    name       = var.snapshot
  }
}
