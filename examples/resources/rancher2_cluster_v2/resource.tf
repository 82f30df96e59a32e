# Nodes join by the registration command. For machine pools, see the guide "Provisioning a cluster".
resource "rancher2_cluster_v2" "edge" {
  name                 = "edge"
  kubernetes_version   = "v1.34.1+rke2r1"
  generate_kube_config = false

  rke_config {
    machine_global_config = yamlencode({ cni = "cilium" })
    etcd {
      snapshot_schedule_cron = "0 */6 * * *"
      snapshot_retention     = 8
    }
    upgrade_strategy {
      control_plane_concurrency = "1"
      worker_concurrency        = "10%"
    }
  }
}

output "node_command" {
  value     = rancher2_cluster_v2.edge.cluster_registration_token[0].node_command
  sensitive = true
}
