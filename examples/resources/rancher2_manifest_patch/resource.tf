# Kubernetes creates this account. A destroy takes the pull secret off it again.
resource "rancher2_manifest_patch" "pull_secret" {
  cluster_id = "local"
  manifest   = <<-YAML
    apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: default
      namespace: default
    imagePullSecrets:
      - name: registry
  YAML
}
