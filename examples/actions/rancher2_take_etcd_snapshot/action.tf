variable "kubernetes_version" {
  type = string
}

variable "restore" {
  description = "The snapshot to restore, if any."
  type        = object({ name = string, generation = number })
  default     = null
}

variable "snapshot_first" {
  description = "Set it to false for an update that repairs the cluster."
  type        = bool
  default     = true
}

resource "rancher2_cluster_v2" "shop" {
  name               = "shop"
  kubernetes_version = var.kubernetes_version

  rke_config {
    dynamic "etcd_snapshot_restore" {
      for_each = var.restore[*]
      content {
        name       = etcd_snapshot_restore.value.name
        generation = etcd_snapshot_restore.value.generation
      }
    }
  }

  lifecycle {
    action_trigger {
      events    = [before_update]
      condition = var.snapshot_first && var.restore == null
      actions   = [action.rancher2_take_etcd_snapshot.shop]
    }
  }
}

# The id is written out, since an action that runs before a resource cannot refer to it.
action "rancher2_take_etcd_snapshot" "shop" {
  config {
    cluster_id = "fleet-default/shop"
  }
}
