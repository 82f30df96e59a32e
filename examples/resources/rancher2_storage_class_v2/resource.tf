resource "rancher2_storage_class_v2" "fast" {
  cluster_id             = "local"
  name                   = "fast"
  k8s_provisioner        = "ebs.csi.aws.com"
  parameters             = { type = "gp3" }
  volume_binding_mode    = "WaitForFirstConsumer"
  allow_volume_expansion = true
}
