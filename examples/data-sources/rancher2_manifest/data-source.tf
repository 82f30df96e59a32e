data "rancher2_manifest" "kube_system" {
  cluster_id  = "local"
  api_version = "v1"
  kind        = "Namespace"
  name        = "kube-system"
}

output "cluster_uid" {
  value = yamldecode(data.rancher2_manifest.kube_system.manifest).metadata.uid
}
