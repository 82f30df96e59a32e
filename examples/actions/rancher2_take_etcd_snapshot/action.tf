variable "kubernetes_version" {
  type = string
}

resource "rancher2_cluster_v2" "shop" {
  name               = "shop"
  kubernetes_version = var.kubernetes_version

  lifecycle {
    action_trigger {
      events  = [before_update]
      actions = [action.rancher2_take_etcd_snapshot.shop]
    }
  }
}

# The id is written out, since an action that runs before a resource cannot refer to it.
action "rancher2_take_etcd_snapshot" "shop" {
  config {
    cluster_id = "fleet-default/shop"
  }
}
