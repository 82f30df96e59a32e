removed {
  from = kubectl_manifest.cert_manager

  lifecycle {
    destroy = false
  }
}

resource "rancher2_manifest_set" "cert_manager" {
  cluster_id     = "local"
  content        = file("${path.module}/cert-manager.yaml")
  adopt_existing = true
}
