# Its namespace, definitions, workloads and webhooks, from the one file that the project publishes.
resource "rancher2_manifest_set" "cert_manager" {
  cluster_id = rancher2_cluster_v2.production.cluster_v1_id
  content    = file("${path.module}/cert-manager.yaml")
}
