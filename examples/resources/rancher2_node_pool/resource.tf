# This can only be refreshed and destroyed. For new machines, use the machine_pools of rancher2_cluster_v2.
resource "rancher2_node_pool" "workers" {
  cluster_id       = "c-abcde"
  name             = "workers"
  hostname_prefix  = "worker-"
  node_template_id = "cattle-global-nt:nt-abcde"
  quantity         = 3
  worker           = true
}
