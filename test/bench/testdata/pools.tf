resource "rancher2_machine_config_v2" "pool" {
  generate_name = "pool"
  digitalocean_config {
    image = "ubuntu-24-04-x64"
  }
}

resource "rancher2_cluster_v2" "wide" {
  name               = "wide"
  kubernetes_version = "v1.33.5+k3s1"
  rke_config {
    dynamic "machine_pools" {
      for_each = range(50)
      content {
        name               = "pool-${machine_pools.value}"
        quantity           = 0
        control_plane_role = machine_pools.value == 0
        etcd_role          = machine_pools.value == 0
        worker_role        = true
        labels             = { pool = machine_pools.value }
        machine_config {
          kind = rancher2_machine_config_v2.pool.kind
          name = rancher2_machine_config_v2.pool.name
        }
      }
    }
  }
}
