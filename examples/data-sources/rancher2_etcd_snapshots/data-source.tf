data "rancher2_etcd_snapshots" "shop" {
  cluster_id = "fleet-default/shop"
}

output "newest_snapshot" {
  value = try(data.rancher2_etcd_snapshots.shop.snapshots[0].name, null)
}
