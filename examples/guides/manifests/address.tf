resource "rancher2_manifest" "web" {
  cluster_id = "local"
  manifest = yamlencode({
    apiVersion = "v1"
    kind       = "Service"
    metadata   = { name = "web" }
    spec       = { type = "LoadBalancer", selector = { app = "web" }, ports = [{ port = 80 }] }
  })

  wait_for {
    field = "status.loadBalancer.ingress[0].ip"
  }
}

output "address" {
  value = jsondecode(rancher2_manifest.web.status).loadBalancer.ingress[0].ip
}
