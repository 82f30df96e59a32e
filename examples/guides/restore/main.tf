variable "incident" {
  description = "When things went wrong, such as 2026-03-01T09:00:00Z."
  type        = string
}

data "rancher2_etcd_snapshots" "shop" {
  cluster_id     = "fleet-default/shop"
  created_before = var.incident
}

resource "rancher2_cluster_v2" "shop" {
  name               = "shop"
  kubernetes_version = "v1.34.1+rke2r1"

  rke_config {
    etcd_snapshot_restore {
      name       = data.rancher2_etcd_snapshots.shop.snapshots[0].name
      generation = 1
    }
  }
}
