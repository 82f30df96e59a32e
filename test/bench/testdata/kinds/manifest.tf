resource "rancher2_manifest" "many" {
  count      = 100
  cluster_id = var.cluster
  manifest = yamlencode({
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { namespace = "default", name = "${var.prefix}-${count.index}" }
    data       = { key = "value" }
  })
}
