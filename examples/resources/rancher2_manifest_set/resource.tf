# A vendor's file, as it is published.
resource "rancher2_manifest_set" "cert_manager" {
  cluster_id = "local"
  content    = file("${path.module}/cert-manager.yaml")
}

# Your own objects. An autoscaler sets the number of replicas.
resource "rancher2_manifest_set" "shop" {
  cluster_id    = "local"
  namespace     = "shop"
  ignore_fields = ["Deployment/web:spec.replicas"]

  content = <<-YAML
    apiVersion: v1
    kind: Namespace
    metadata:
      name: shop
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 2
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
            - name: web
              image: nginx:1.29
  YAML
}
