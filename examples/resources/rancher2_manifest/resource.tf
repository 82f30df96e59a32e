resource "rancher2_manifest" "same_namespace" {
  cluster_id = "local"
  manifest   = <<-YAML
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: same-namespace
      namespace: default
    spec:
      podSelector: {}
      ingress:
        - from:
            - podSelector: {}
  YAML
}

variable "database_password" {
  type      = string
  ephemeral = true
}

# No plan or state holds the password.
resource "rancher2_manifest" "database" {
  cluster_id = "local"
  manifest = yamlencode({
    apiVersion = "v1"
    kind       = "Secret"
    metadata   = { name = "database", namespace = "default" }
  })
  sensitive_fields_wo         = yamlencode({ stringData = { password = var.database_password } })
  sensitive_fields_wo_version = 1
}
